import { writeSync } from 'node:fs';
import { asSheafError, messageOf } from '../../../worker/core/errors';
import { paint } from './colour';
import { runnable } from './hints';
import { CLEAR_LINE } from './progress';

export const FAILURE = 1;
export const USAGE_ERROR = 2;

/** Read from the raw arguments, since a failure can come before they are parsed. */
function hasFlag(flag: string): boolean {
  const end = process.argv.indexOf('--');
  return process.argv.slice(2, end < 0 ? undefined : end).includes(flag);
}

/** One line on stderr for people. Under `--json`, stdout also gets the error in the API's shape. */
export function printFailure(type: string, message: string): void {
  console.error(`${paint('red', 'sheaf:', process.stderr)} ${message}`);
  if (hasFlag('--json')) console.log(JSON.stringify({ type: 'error', error: { type, message } }));
}

export function printError(error: unknown): void {
  const known = asSheafError(error);
  const verbose = hasFlag('--verbose');
  const hint = known || verbose ? '' : ' (--verbose shows where)';
  printFailure(known?.code ?? 'internal', runnable(messageOf(error)) + hint);
  if (verbose) console.error(error);
}

/** Exits once stdout has taken what was written, which a pipe may not have yet. */
export function exitAfterOutput(status: number): void {
  process.stdout.write('', () => process.exit(status));
}

/** Makes a closed pipe, Ctrl-C and a stray error end the process as they would a Unix tool. */
export function endCleanly(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') console.error(`sheaf: Can't write the output (${error.message}).`);
    process.exit(error.code === 'EPIPE' ? process.exitCode : FAILURE);
  });
  process.stderr.on('error', () => {});
  process.on('uncaughtException', (error) => {
    printError(error);
    process.exit(FAILURE);
  });
  // Without a listener the signal ends even a busy process. Only a terminal has a progress line to wipe.
  if (!process.stderr.isTTY) return;
  process.once('SIGINT', () => {
    writeSync(2, CLEAR_LINE);
    if (process.listenerCount('SIGINT') === 0) process.kill(process.pid, 'SIGINT');
  });
}
