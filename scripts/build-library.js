// The public library: its Workers bundle and its declarations. Its Node entry is built with the CLI.
import { execFile } from 'node:child_process';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';

const ENTRIES = ['cli/client/library/node', 'cli/client/library/workers'];
const SPECIFIER = /(?<=from |import\()['"]([^'"]+)['"]/g;

/** What esbuild must define for the library to have a method for each tool in the registry. */
export async function libraryDefines(root) {
  const outfile = join(root, 'dist/registry.mjs');
  await esbuild.build({
    entryPoints: [join(root, 'worker/tools/index.ts')],
    outfile,
    bundle: true,
    format: 'esm',
  });
  const { TOOLS } = await import(pathToFileURL(outfile));
  await rm(outfile);
  return { SHEAF_TOOL_NAMES: JSON.stringify(TOOLS.map(({ name }) => name)) };
}

/** Copies a declaration and those that it imports, with the extensions that Node's resolution wants. */
async function publish(emitted, published, name, copied) {
  if (copied.has(name)) return;
  copied.add(name);
  const imported = [];
  const text = (await readFile(join(emitted, `${name}.d.ts`), 'utf8')).replace(
    SPECIFIER,
    (whole, specifier) => {
      if (!specifier.startsWith('.')) return whole;
      imported.push(join(dirname(name), specifier));
      return `'${specifier}.js'`;
    },
  );
  await mkdir(dirname(join(published, name)), { recursive: true });
  await writeFile(join(published, `${name}.d.ts`), text);
  for (const other of imported) await publish(emitted, published, other, copied);
}

async function buildDeclarations(root) {
  const emitted = join(root, 'dist/declarations');
  const compiler = join(root, 'node_modules/typescript/bin/tsc');
  await promisify(execFile)(process.execPath, [compiler, '-p', 'cli/client/library', '--outDir', emitted], {
    cwd: root,
  });
  const copied = new Set();
  for (const entry of ENTRIES) await publish(emitted, join(root, 'dist/library/types'), entry, copied);
  await rm(emitted, { recursive: true });
}

function withoutNodeHttp(root) {
  const path = join(root, 'cli/client/fetch-exchange.ts');
  return { name: 'fetch', setup: (build) => build.onResolve({ filter: /^\.\/exchange$/ }, () => ({ path })) };
}

export async function buildLibrary(root, define) {
  await Promise.all([
    buildDeclarations(root),
    esbuild.build({
      absWorkingDir: root,
      entryPoints: ['cli/client/library/workers.ts'],
      outdir: 'dist/library',
      bundle: true,
      format: 'esm',
      target: 'es2022',
      define,
      plugins: [withoutNodeHttp(root)],
      logLevel: 'warning',
    }),
  ]);
}
