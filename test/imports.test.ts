import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT } from './support/sheaf';

const IMPORT = /(?:^(?:import|export)\s+(type\s)?[^;'=]*?|\bimport\()'([^']+)'/gm;

function sourcesIn(folder) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => posix.join(folder, name.replaceAll('\\', '/')))
    .map((path) => ({ path, text: readFileSync(join(ROOT, path), 'utf8') }));
}

/** The imports in `folder` that `isWrong` picks. A relative target is given from the root. */
function importsIn(folder, isWrong) {
  const imports = sourcesIn(folder).flatMap(({ path, text }) =>
    [...text.matchAll(IMPORT)].map(([, type, specifier]) => {
      const isLocal = specifier.startsWith('.');
      return {
        path,
        isLocal,
        typeOnly: Boolean(type),
        target: isLocal ? posix.join(path, '..', specifier) : specifier,
      };
    }),
  );
  expect(imports).not.toEqual([]);
  return imports.filter(isWrong).map(({ path, target }) => `${path} imports ${target}`);
}

/** Lowest first. Folders on one line know nothing of each other. */
const LAYERS = {
  worker: [
    ['core'],
    ['platform', 'graph'],
    ['models', 'space', 'project', 'queries'],
    ['codebase'],
    ['access', 'memory'],
    ['ledger'],
    ['session', 'context'],
    ['proxy', 'tools'],
    ['service'],
    ['http'],
    ['index'],
  ],
  cli: [
    ['system'],
    ['home', 'client'],
    ['parse', 'servers'],
    ['checkout'],
    ['workspace'],
    ['link', 'capture'],
    ['local', 'hosts', 'stdio', 'transfer', 'deploy', 'library'],
    ['doctor'],
    ['commands'],
    ['main'],
    ['start'],
  ],
};

/** The folder, or the entry point, that a path is in. */
const partOf = (path) => path.split('/')[1].replace(/\.tsx?$/, '');

describe.each(Object.entries(LAYERS))('the layers of %s', (top, layers) => {
  const layerOf = (path) => layers.findIndex((parts) => parts.includes(partOf(path)));

  test('hold every file', () => {
    const parts = new Set(sourcesIn(top).map(({ path }) => partOf(path)));
    expect([...parts].sort()).toEqual(layers.flat().sort());
  });

  test('import only from lower ones', () => {
    const isWrong = ({ path, target }) =>
      target.startsWith(`${top}/`) && partOf(target) !== partOf(path) && layerOf(target) >= layerOf(path);
    expect(importsIn(top, isWrong)).toEqual([]);
  });
});

test("the CLI imports from the Worker only core/ and the tools' definitions", () => {
  expect(importsIn('cli', ({ target }) => /^worker\/(?!core\/|tools(\/|$))/.test(target))).toEqual([]);
});

test("the tools' definitions bring no Worker code into the CLI", () => {
  const isWrong = ({ target, isLocal, typeOnly }) =>
    isLocal && !typeOnly && !/^worker\/(core|tools)\//.test(target);
  expect(importsIn('worker/tools', isWrong)).toEqual([]);
});

test('the Worker never imports the CLI', () => {
  expect(importsIn('worker', ({ target }) => target.startsWith('cli/'))).toEqual([]);
});

test.each([
  ['worker/core', /^(worker\/core\/|package\.json$)/],
  ['worker/graph', /^worker\/(core|graph)\//],
])('%s does no I/O', (folder, allowed) => {
  const isWrong = ({ target, isLocal }) =>
    isLocal ? !allowed.test(target) : /^(node:|cloudflare:|hono|@neondatabase)/.test(target);
  expect(importsIn(folder, isWrong)).toEqual([]);
  expect(sourcesIn(folder).filter(({ text }) => /\b(fetch|WebSocket)\(/.test(text))).toEqual([]);
});

test.each(['cli', 'worker/core'])('%s uses nothing that tsc accepts and Node 20 lacks', (folder) => {
  const later = /\b(Map|Object)\.groupBy\(|Promise\.withResolvers\b|\.transfer(ToFixedLength)?\(/;
  const using = sourcesIn(folder).filter(({ text }) => later.test(text));
  expect(using.map(({ path }) => path)).toEqual([]);
});
