import type { Host } from '../host';
import { claudeCode } from './claude-code';
import { claudeDesktop } from './claude-desktop';
import { codex } from './codex';
import { cursor } from './cursor';
import { gemini } from './gemini';
import { opencode } from './opencode';
import { vscode } from './vscode';
import { windsurf } from './windsurf';
import { zed } from './zed';

export const HOSTS: Host[] = [
  claudeCode,
  cursor,
  windsurf,
  vscode,
  claudeDesktop,
  opencode,
  codex,
  gemini,
  zed,
];
