import { once } from 'node:events';
import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const PIPE_WAIT_MS = 1000;

/** Asks on the terminal, without showing what is typed. */
export async function askSecret(question: string): Promise<string> {
  process.stderr.write(question);
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  lines.once('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  const answer = await Promise.race([lines.question(''), once(lines, 'close').then(() => '')]);
  lines.close();
  process.stderr.write('\n');
  return answer.trim();
}

/** What is piped in. A CI job's stdin may stay open and empty, so with `fallback` the wait is short. */
export async function readPipedSecret(fallback: string | undefined): Promise<string> {
  const piped = text(process.stdin).catch(() => '');
  const given = await (fallback ? Promise.race([piped, sleep(PIPE_WAIT_MS, '', { ref: false })]) : piped);
  process.stdin.destroy();
  return given.trim() || (fallback ?? '');
}
