import { Command } from 'commander';
import { messageOf } from '../../worker/core/errors';
import { VERSION } from '../../worker/core/version';
import { withDiskExplained } from '../home/disk';
import { reportStartup } from '../servers/spawn';
import { hasColour, paint } from '../system/terminal/colour';
import {
  endCleanly,
  exitAfterOutput,
  FAILURE,
  printError,
  printFailure,
  USAGE_ERROR,
} from '../system/terminal/failure';
import { announceWaits } from '../system/terminal/waiting';
import { COMMANDS } from '.';
import { addExamples } from './examples';

function emptyProgram(): Command {
  return new Command('sheaf')
    .description('A code graph and a project memory for coding agents.')
    .version(VERSION)
    .configureHelp({ styleTitle: (title) => paint('bold', title), subcommandTerm: termOf })
    .configureOutput({
      getOutHasColors: () => hasColour(process.stdout),
      getErrHasColors: () => hasColour(process.stderr),
      outputError: (message) => printFailure('invalid', message.trim().replace(/^(error|sheaf): /, '')),
    })
    .showHelpAfterError('Add --help to see the usage, with examples.')
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE_ERROR));
}

/** Every command has options, so the list of commands doesn't say so for each. */
function termOf(command: Command): string {
  return `${command.name()} ${command.usage().replace('[options]', '').trim()}`.trim();
}

/** The program with only the command called `name`, to start quickly. With all of them if none is so called. */
export async function loadProgram(name?: string): Promise<Command> {
  const likeliest = name && (Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : COMMANDS.tools);
  if (likeliest) {
    const program = emptyProgram();
    (await likeliest())(program);
    if (program.commands.some((command) => command.name() === name)) return addExamples(program);
  }
  const program = emptyProgram();
  const definitions = await Promise.all(Object.values(COMMANDS).map((load) => load()));
  for (const define of new Set(definitions)) define(program);
  return addExamples(program);
}

/** `--verbose` may stand anywhere, and no command sees it. */
function withoutVerbose(args: string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.filter((word, at) => word !== '--verbose' || at > end);
}

export async function runProgram(given: string[]): Promise<void> {
  const args = withoutVerbose(given);
  endCleanly();
  announceWaits();
  try {
    const isVersion = args[0] === '--version' || args[0] === '-V';
    const program = isVersion ? emptyProgram() : await loadProgram(args[0]);
    await program.parseAsync(args, { from: 'user' });
  } catch (thrown) {
    const error = withDiskExplained(thrown);
    printError(error);
    await reportStartup({ error: messageOf(error) });
    exitAfterOutput(FAILURE);
  }
}
