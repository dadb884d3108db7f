import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterAll, expect, test } from 'vitest';
import { FIXTURES } from '../languages/fixtures';
import { filesOf, scratchFolder, writeFiles } from '../support/folders';
import { CLI, installation } from '../support/sheaf';

const CAP_KB = 1024 * 1024;
/** Enough of each language for V8 to want to optimise its grammar. */
const REPEATS = 20;

const OUTLINED = filesOf(`
  --- Herd.scala
  class Herd { def feed(hay: Int): Int = hay + 1 }
  --- herd.dart
  int feed(int hay) { return hay + 1; }
  --- herd.ex
  defmodule Herd do def feed(hay), do: hay + 1 end
  --- herd.lua
  function feed(hay) return hay + 1 end
  --- herd.sh
  feed() { echo "$1" | wc -c; }
  --- herd.tsx
  export function Herd() { return <p>hay</p> }
`);

const sheaf = installation();
afterAll(() => sheaf.stop());

/** Ends the sync if its resident memory passes the cap. `ulimit` would count what V8 only reserves. */
async function syncWithinCap(cwd) {
  const stdio = ['ignore', 'pipe', 'inherit'];
  const child = spawn(process.execPath, [CLI, 'sync', '--json'], { cwd, env: sheaf.env, stdio });
  let peakKb = 0;
  const watch = setInterval(() => {
    peakKb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1] ?? peakKb);
    if (peakKb >= CAP_KB) child.kill('SIGKILL');
  }, 50);
  child.once('exit', () => clearInterval(watch));
  const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  return { status, stdout, peakKb };
}

// Only Linux has /proc. CI runs this on the later versions of Node too.
test.runIf(process.platform === 'linux')('a sync of every language fits in 1 GB', async () => {
  const sources = [...FIXTURES, { language: 'outlined', files: OUTLINED }].flatMap(({ language, files }) =>
    [...files].flatMap(([path, source]) =>
      Array.from(
        { length: REPEATS },
        (_, copy) => `--- ${language}${copy}/${path}\n${'\n'.repeat(copy)}${source}`,
      ),
    ),
  );
  const cwd = writeFiles(scratchFolder(), sources.join(''));
  await sheaf.up();

  const { status, stdout, peakKb } = await syncWithinCap(cwd);
  expect(peakKb).toBeGreaterThan(0);
  expect(peakKb).toBeLessThan(CAP_KB);
  expect(status).toBe(0);
  const { parsed, skipped } = JSON.parse(stdout);
  expect(skipped).toEqual([]);
  expect(parsed).toBeGreaterThan(FIXTURES.length * REPEATS);
});
