// Builds dist/cli. The program and the parser are each one CommonJS file behind a small starter, because
// Node loads that from a cache of bytecode several times faster than it loads modules.
import { createHash } from 'node:crypto';
import { chmod, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import o200k from 'js-tiktoken/ranks/o200k_base';

const hashOf = (...parts) => createHash('sha256').update(parts.join('\n')).digest('hex').slice(0, 12);

/** Few commands count tokens, so the vocabulary's 2 MB are read only when one does. */
const lazyVocabulary = {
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
async function makeAscii(path) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const text = (await readFile(path, 'utf8')).replace(/[\u0080-\uffff]/g, escaped);
  await writeFile(path, text);
  return text;
}

/** Facts are cached by extractor version, so any change to the code that makes them must change it. */
async function extractorVersion(root, manifest) {
  const { outputFiles } = await esbuild.build({
    entryPoints: [join(root, 'cli/parse/thread.ts')],
    bundle: true,
    minify: true,
    write: false,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
  const versions = Object.entries({ ...manifest.dependencies, ...manifest.devDependencies });
  const grammars = versions.filter(([name]) => name.includes('tree-sitter'));
  return hashOf(outputFiles[0].text, grammars);
}

export async function buildCli(root, manifest, defines) {
  const defined = {
    ...defines,
    'globalThis.SHEAF_EXTRACTOR': JSON.stringify(await extractorVersion(root, manifest)),
  };
  const folder = join(root, 'dist/cli');
  const shared = {
    absWorkingDir: root,
    outdir: folder,
    bundle: true,
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    // zod is a dependency for its types, and loads much faster when bundled.
    external: Object.keys(manifest.dependencies).filter((name) => name !== 'zod'),
    plugins: [lazyVocabulary],
    logLevel: 'warning',
  };
  const commonJs = (entryPoints, define, opening = '', closing = '') =>
    esbuild.build({
      ...shared,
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

  await Promise.all([
    commonJs(
      { program: 'cli/main.ts', parser: 'cli/parse/thread.ts' },
      defined,
      '(function (require, __filename, __dirname, module) {',
      '})',
    ),
    esbuild.build({
      ...shared,
      entryPoints: {
        library: 'cli/client/library/node.ts',
        'embedder-thread': 'cli/local/embedder/thread.ts',
        'postgres-thread': 'cli/local/postgres-thread.ts',
      },
      format: 'esm',
      splitting: true,
      define: defined,
      outExtension: { '.js': '.mjs' },
      // Bundled CommonJS packages call require().
      banner: {
        js: "import { createRequire as bundleRequire } from 'node:module';\nconst require = bundleRequire(import.meta.url);",
      },
    }),
  ]);
  const bundles = await Promise.all(['program.js', 'parser.js'].map((name) => makeAscii(join(folder, name))));
  await commonJs(
    { main: 'cli/start.ts', 'parse-thread': 'cli/parse/start.ts' },
    { 'globalThis.SHEAF_BUNDLES': JSON.stringify(hashOf(...bundles)) },
  );
  await writeFile(join(folder, 'package.json'), '{ "type": "commonjs" }\n');
  await writeFile(join(folder, 'o200k.txt'), o200k.bpe_ranks);
  await chmod(join(folder, 'main.js'), 0o755);
}
