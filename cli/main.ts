#!/usr/bin/env node
import { Command } from 'commander';
import { messageOf } from '../worker/core/errors';
import { VERSION } from '../worker/core/version';
import { COMMANDS } from './commands';
import { reportStartup } from './local/background';

const USAGE_ERROR = 2;

const program = new Command('sheaf')
  .description('A code graph and a project memory for coding agents.')
  .version(VERSION)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE_ERROR));
for (const define of COMMANDS) define(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`sheaf: ${messageOf(error)}`);
  await reportStartup({ error: messageOf(error) });
  process.exit(1);
}
