import { spawnSync } from 'node:child_process';
import { afterAll, expect, test } from 'vitest';
import { FIXTURES } from '../languages/fixtures';
import { filesOf, makeRepo } from '../support/folders';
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

// Only Linux holds a process to `ulimit -d`. CI runs this on the later versions of Node too.
test.runIf(process.platform === 'linux')('a sync of every language fits in 1 GB', async () => {
  const sources = [...FIXTURES, { language: 'outlined', files: OUTLINED }].flatMap(({ language, files }) =>
    [...files].flatMap(([path, text]) =>
      Array.from(
        { length: REPEATS },
        (_, copy) => `--- ${language}${copy}/${path}\n${'\n'.repeat(copy)}${text}`,
      ),
    ),
  );
  const cwd = makeRepo(sources.join(''));
  await sheaf.up();

  const capped = ['-c', `ulimit -d ${CAP_KB} && exec "$@"`, 'sh', process.execPath, CLI, 'sync', '--json'];
  const { status, stdout, stderr } = spawnSync('sh', capped, { cwd, env: sheaf.env, encoding: 'utf8' });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const { parsed, skipped } = JSON.parse(stdout);
  expect(skipped).toEqual([]);
  expect(parsed).toBeGreaterThan(FIXTURES.length * REPEATS);
});
