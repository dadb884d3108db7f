// The public library: its Workers bundle and its declarations. Its Node entry is built with the CLI.
import { execFile } from 'node:child_process';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import { TOOLS } from '../../worker/tools';
import { inDist, inModules, ROOT } from './paths';

const ENTRIES = ['cli/library/node', 'cli/library/workers'];
const RELATIVE_SPECIFIER = /(?<=from |import\()['"](\.[^'"]*)['"]/g;
const EMITTED = inDist('declarations');

/** What esbuild must define for the library to have a method for each tool in the registry. */
export const LIBRARY_DEFINES = { SHEAF_TOOL_NAMES: JSON.stringify(TOOLS.map(({ name }) => name)) };

const withoutNodeHttp: esbuild.Plugin = {
  name: 'without-node-http',
  setup(build) {
    build.onResolve({ filter: /^\.\/exchange$/ }, () => ({
      path: join(ROOT, 'cli/client/fetch-exchange.ts'),
    }));
  },
};

/** Copies a declaration, with the extensions that Node's resolution wants. Returns those that it imports. */
async function publish(name: string): Promise<string[]> {
  const text = await readFile(join(EMITTED, `${name}.d.ts`), 'utf8');
  const path = inDist('library/types', `${name}.d.ts`);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text.replace(RELATIVE_SPECIFIER, "'$1.js'"));
  return [...text.matchAll(RELATIVE_SPECIFIER)].map(([, specifier = '']) => join(dirname(name), specifier));
}

async function buildDeclarations(): Promise<void> {
  const args = [inModules('typescript/bin/tsc'), '-p', 'cli/library', '--outDir', EMITTED];
  await promisify(execFile)(process.execPath, args, { cwd: ROOT });
  const reached = new Set(ENTRIES);
  for (const name of reached) {
    for (const imported of await publish(name)) reached.add(imported);
  }
  await rm(EMITTED, { recursive: true });
}

export async function buildLibrary(): Promise<string[]> {
  const [{ metafile }] = await Promise.all([
    esbuild.build({
      absWorkingDir: ROOT,
      entryPoints: ['cli/library/workers.ts'],
      outdir: inDist('library'),
      bundle: true,
      format: 'esm',
      target: 'es2022',
      define: LIBRARY_DEFINES,
      plugins: [withoutNodeHttp],
      metafile: true,
      logLevel: 'warning',
    }),
    buildDeclarations(),
  ]);
  return Object.keys(metafile.inputs);
}
