import { existsSync } from 'node:fs';
import { cp, mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import grammars from '../../cli/parse/grammars.json';
import { dependencies } from '../../package.json';
import { inDist, inModules } from './paths';

/** Copies files of packages into a folder of dist/, each under its new name. */
async function copyInto(folder: string, files: [name: string, source: string][]): Promise<string[]> {
  for (const [name, source] of files) await cp(source, inDist(folder, name));
  return files.map(([, source]) => source);
}

/** The grammar packages are large and have native install steps, so only their WASM ships. */
export function copyGrammars(): Promise<string[]> {
  const languages = Object.entries(grammars).map(([name, grammar]): [string, string] => [
    `${name}.wasm`,
    inModules(grammar.package, grammar.file),
  ]);
  const runtime = inModules('web-tree-sitter/web-tree-sitter.wasm');
  return copyInto('grammars', [['tree-sitter.wasm', runtime], ...languages]);
}

/** onnxruntime-web holds a build for every back end. The embedder needs only the one for the CPU. */
export function copyOnnxRuntime(): Promise<string[]> {
  const names = ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'];
  return copyInto(
    'onnx',
    names.map((name) => [name, inModules('onnxruntime-web/dist', name)]),
  );
}

/** initdb in PGlite takes about 10 s and 1 GB. Done once here, a user's first start skips it. */
export async function packEmptyDatabase(): Promise<string[]> {
  const cached = inModules('.cache/sheaf', `postgres-${dependencies['@electric-sql/pglite']}.tar.gz`);
  if (!existsSync(cached)) {
    const { PGlite } = await import('@electric-sql/pglite');
    const database = await PGlite.create();
    const dump = await database.dumpDataDir('gzip');
    await database.close();
    await mkdir(dirname(cached), { recursive: true });
    await writeFile(`${cached}.part`, Buffer.from(await dump.arrayBuffer()));
    await rename(`${cached}.part`, cached);
  }
  await cp(cached, inDist('empty-postgres.tar.gz'));
  return [inModules('@electric-sql/pglite/package.json')];
}
