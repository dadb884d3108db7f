import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { ParsePool } from '../../../cli/parse/pool';
import { scratchFolder, writeFiles } from '../../support/folders';
import { ROOT } from '../../support/sheaf';

/** The built thread, in which extracting the name `spin` never ends and `abort` ends the thread. */
function faultyThread() {
  const script = join(scratchFolder(), 'thread.mjs');
  writeFileSync(
    script,
    `const stringify = JSON.stringify;
     JSON.stringify = (...args) => {
       const json = stringify(...args);
       while (json?.includes('"spin"'));
       if (json?.includes('"abort"')) throw new WebAssembly.RuntimeError('unreachable');
       return json;
     };
     await import('${pathToFileURL(join(ROOT, 'dist/cli/parse-thread.js'))}');`,
  );
  return script;
}

async function parseAll(pool, names) {
  const root = writeFiles(
    scratchFolder(),
    names.map((name) => `--- ${name}.ts\nfunction ${name}() {}\n`).join(''),
  );
  const results = [];
  await pool.parse(
    names.map((name) => ({ root, path: `${name}.ts`, size: 20 })),
    (batch) => results.push(...batch),
  );
  return Object.fromEntries(
    results.map(({ path, skipped, line }) => [path, skipped ?? line.includes('function')]),
  );
}

test('a file that hangs or crashes its thread is named, and the rest of its batch is parsed', async () => {
  const pool = new ParsePool({ script: faultyThread(), deadlineMs: 2000 });
  expect(await parseAll(pool, ['first', 'spin', 'middle', 'abort', 'last'])).toEqual({
    'first.ts': true,
    'spin.ts': 'it makes the parser hang',
    'middle.ts': true,
    'abort.ts': 'it crashes the parser',
    'last.ts': true,
  });
});

test("a thread that can't start fails the sync, and blames no file", async () => {
  const pool = new ParsePool({ script: join(scratchFolder(), 'absent.js') });
  await expect(parseAll(pool, ['first'])).rejects.toThrow("The parser can't start");
});
