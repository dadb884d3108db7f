// Builds dist/cli. The program and the parser are each one CommonJS file behind a small starter, because
// Node loads that from a cache of bytecode several times faster than it loads modules.
import { createHash } from 'node:crypto';
import { chmod, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import * as esbuild from 'esbuild';
import o200k from 'js-tiktoken/ranks/o200k_base';
import { dependencies, devDependencies } from '../../package.json';
import { LIBRARY_DEFINES } from './library';
import { inDist, inModules, ROOT } from './paths';

type Names = Record<string, string>;

const STARTERS: Names = { main: 'cli/start.ts', 'parse-thread': 'cli/parse/start.ts' };
const CACHED: Names = { program: 'cli/main.ts', parser: 'cli/parse/thread.ts' };
const MODULES: Names = {
  library: 'cli/library/node.ts',
  'embedder-thread': 'cli/local/embedder/thread.ts',
  'postgres-thread': 'cli/local/database/thread.ts',
};

function hashOf(...parts: string[]): string {
  return createHash('sha256').update(parts.join('\n')).digest('hex').slice(0, 12);
}

/** Few commands count tokens, so the vocabulary's 2 MB are read only when one does. */
const lazyVocabulary: esbuild.Plugin = {
  name: 'lazy-vocabulary',
  setup(build) {
    build.onResolve({ filter: /^js-tiktoken\/ranks\/o200k_base$/ }, ({ path }) => ({
      path,
      namespace: 'lazy',
    }));
    build.onLoad({ filter: /./, namespace: 'lazy' }, () => ({
      contents: `
        let ranks;
        export default {
          pat_str: ${JSON.stringify(o200k.pat_str)},
          get bpe_ranks() {
            return (ranks ??= require('node:fs').readFileSync(new URL('o200k.txt', import.meta.url), 'latin1'));
          },
        };`,
    }));
  },
};

/** esbuild leaves other characters in patterns and comments, and one is enough to make a file slow to decode. */
async function makeAscii(path: string): Promise<string> {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const text = (await readFile(path, 'utf8')).replace(/[\u0080-\uffff]/g, escaped);
  await writeFile(path, text);
  return text;
}

/** Facts are cached by extractor version, so any change to the code that makes them must change it. */
async function extractorVersion(): Promise<string> {
  const { outputFiles } = await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: ['cli/parse/thread.ts'],
    bundle: true,
    minify: true,
    write: false,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
  const versions = Object.entries({ ...dependencies, ...devDependencies });
  const grammars = versions.filter(([name]) => name.includes('tree-sitter'));
  return hashOf(...outputFiles.map(({ text }) => text), grammars.join());
}

/** Returns the files that went in. */
async function bundle(options: esbuild.BuildOptions): Promise<string[]> {
  const { metafile } = await esbuild.build({
    ...options,
    absWorkingDir: ROOT,
    outdir: inDist('cli'),
    bundle: true,
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    // zod is a dependency for its types, and loads much faster when bundled.
    external: Object.keys(dependencies).filter((name) => name !== 'zod'),
    plugins: [lazyVocabulary],
    metafile: true,
    logLevel: 'warning',
  });
  return Object.keys(metafile.inputs);
}

function bundleScripts(entryPoints: Names, define: Names, opening = '', closing = ''): Promise<string[]> {
  return bundle({
    entryPoints,
    format: 'cjs',
    // Its ES module declares a `require` of its own, which would hide ours.
    alias: { 'web-tree-sitter': createRequire(import.meta.url).resolve('web-tree-sitter') },
    // A script from the cache can't import, so import() becomes a lazy require().
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl', ...define },
    banner: {
      js: `${opening}'use strict';\nconst bundleUrl = require('node:url').pathToFileURL(__filename).href;`,
    },
    footer: { js: closing },
  });
}

function bundleModules(entryPoints: Names, define: Names): Promise<string[]> {
  return bundle({
    entryPoints,
    format: 'esm',
    splitting: true,
    define,
    outExtension: { '.js': '.mjs' },
    // Bundled CommonJS packages call require().
    banner: {
      js: "import { createRequire as bundleRequire } from 'node:module';\nconst require = bundleRequire(import.meta.url);",
    },
  });
}

export async function buildCli(): Promise<string[]> {
  const define = {
    ...LIBRARY_DEFINES,
    'globalThis.SHEAF_EXTRACTOR': JSON.stringify(await extractorVersion()),
  };
  const sources = await Promise.all([
    bundleScripts(CACHED, define, '(function (require, __filename, __dirname, module) {', '})'),
    bundleModules(MODULES, define),
  ]);
  const texts = await Promise.all(Object.keys(CACHED).map((name) => makeAscii(inDist('cli', `${name}.js`))));
  sources.push(
    await bundleScripts(STARTERS, { 'globalThis.SHEAF_BUNDLES': JSON.stringify(hashOf(...texts)) }),
  );
  await writeFile(inDist('cli/package.json'), '{ "type": "commonjs" }\n');
  await writeFile(inDist('cli/o200k.txt'), o200k.bpe_ranks);
  await chmod(inDist('cli/main.js'), 0o755);
  return [...sources.flat(), inModules('js-tiktoken/package.json')];
}
