import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { LIMITS } from '../../../worker/core/limits';

/** What a command line can hold, less room for the pattern. */
const PATH_CHARACTERS = process.platform === 'win32' ? 12_000 : 100_000;

let program: Promise<string> | undefined;

/** The ripgrep on PATH, else the one installed with Sheaf. */
export function findRipgrep(): Promise<string> {
  program ??= (async () => {
    const name = process.platform === 'win32' ? 'rg.exe' : 'rg';
    // A relative entry would run a program from the checkout.
    const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
    const onPath = folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
    return onPath ?? (await import('@vscode/ripgrep')).rgPath;
  })().catch(() => {
    program = undefined;
    throw new Error('Text search needs ripgrep, and none was found. Install it so that `rg` is on PATH.');
  });
  return program;
}

function inBatches(paths: string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const path of paths) {
    if (room < path.length) {
      batches.push([]);
      room = PATH_CHARACTERS;
    }
    batches.at(-1)?.push(path);
    room -= path.length + 5;
  }
  return batches;
}

async function runOnce(root: string, args: string[], signal: AbortSignal): Promise<string> {
  const child = spawn(await findRipgrep(), args, { cwd: root, signal, stdio: 'pipe', windowsHide: true });
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const [output, complaint] = await ended.catch((error: unknown) => {
    if (!signal.aborted) throw error;
    throw new Error(
      `The search took over ${LIMITS.searchSeconds} s. Simplify the regex, or narrow it with glob.`,
    );
  });
  // --no-messages leaves only what is wrong with the pattern.
  if (complaint.trim() === '') return output;
  const reason = /^error: (.+)/m.exec(complaint)?.[1] ?? complaint.replace(/^rg: /, '').split('\n')[0];
  throw new Error(`The regex is not valid: ${reason}. Correct it, or search with kind "text".`);
}

/**
 * Searches exactly the given files, so that ripgrep's own rules for ignoring play no part. Its regexes run
 * in linear time. Returns each output line's path, and what follows the path.
 */
export async function ripgrep(
  root: string,
  flags: string[],
  paths: string[],
  signal: AbortSignal,
): Promise<[path: string, rest: string][]> {
  const common = [
    '--no-config',
    '--no-messages',
    '--null',
    '--with-filename',
    '--no-heading',
    '--color=never',
  ];
  const rows: [string, string][] = [];
  for (const batch of inBatches(paths)) {
    // With "./", a file named "-" is not standard input.
    const output = await runOnce(
      root,
      [...common, ...flags, '--', ...batch.map((path) => `./${path}`)],
      signal,
    );
    for (const [, path = '', rest = ''] of output.matchAll(/^\.[\\/]([^\0\n]*)\0(.*)$/gm))
      rows.push([path, rest]);
  }
  return rows;
}
