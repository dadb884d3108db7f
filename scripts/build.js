// Builds dist/: the Worker, the CLI, the grammars and an empty database.
import { execFile } from 'node:child_process';
import { cp, mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { buildCli } from './build-cli.js';
import { buildLibrary, libraryDefines } from './build-library.js';

const run = promisify(execFile);
const readJson = async (path) => JSON.parse(await readFile(path, 'utf8'));

async function buildWorker(root) {
  const wrangler = join(root, 'node_modules/wrangler/bin/wrangler.js');
  await run(process.execPath, [wrangler, 'deploy', '--dry-run', '--outdir', 'dist/worker'], {
    cwd: root,
    env: { ...process.env, WRANGLER_SEND_METRICS: 'false', WRANGLER_HIDE_BANNER: 'true' },
  });
  await rm(join(root, 'dist/worker/index.js.map'));
  await rm(join(root, 'dist/worker/README.md'));
}

/** The grammar packages are large and have native install steps, so only their WASM and licence ship. */
async function copyGrammars(root) {
  const grammars = await readJson(join(root, 'cli/parse/grammars.json'));
  await mkdir(join(root, 'dist/grammars'));
  await cp(
    join(root, 'node_modules/web-tree-sitter/web-tree-sitter.wasm'),
    join(root, 'dist/grammars/tree-sitter.wasm'),
  );
  await cp(
    join(root, 'node_modules/web-tree-sitter/LICENSE'),
    join(root, 'dist/grammars/tree-sitter.LICENSE'),
  );
  for (const [name, { package: packageName, file }] of Object.entries(grammars)) {
    const folder = join(root, 'node_modules', packageName);
    await cp(join(folder, file), join(root, 'dist/grammars', `${name}.wasm`));
    const licence = (await readdir(folder)).find((entry) => /^licen[cs]e/i.test(entry));
    if (licence) await cp(join(folder, licence), join(root, 'dist/grammars', `${name}.LICENSE`));
  }
}

/** onnxruntime-web holds a build for every back end. The embedder needs only the one for the CPU. */
async function copyOnnxRuntime(root) {
  for (const file of ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm']) {
    await cp(join(root, 'node_modules/onnxruntime-web/dist', file), join(root, 'dist/onnx', file));
  }
}

/** initdb in PGlite takes about 10 s and 1 GB. Done once here, a user's first start skips it. */
async function packEmptyDatabase(root, manifest) {
  const version = manifest.dependencies['@electric-sql/pglite'];
  const cached = join(root, 'node_modules/.cache/sheaf', `postgres-${version}.tar.gz`);
  if (!(await stat(cached).catch(() => undefined))) {
    const { PGlite } = await import('@electric-sql/pglite');
    const database = await PGlite.create();
    const dump = await database.dumpDataDir('gzip');
    await database.close();
    await mkdir(dirname(cached), { recursive: true });
    await writeFile(`${cached}.part`, Buffer.from(await dump.arrayBuffer()));
    await rename(`${cached}.part`, cached);
  }
  await cp(cached, join(root, 'dist/empty-postgres.tar.gz'));
}

export async function build(root) {
  const manifest = await readJson(join(root, 'package.json'));
  await rm(join(root, 'dist'), { recursive: true, force: true });
  await mkdir(join(root, 'dist'));
  const defines = await libraryDefines(root);
  // A failed step waits for the others, because wrangler spins for good once its parent is gone.
  const steps = await Promise.allSettled([
    buildWorker(root),
    buildCli(root, manifest, defines),
    buildLibrary(root, defines),
    copyGrammars(root),
    copyOnnxRuntime(root),
    packEmptyDatabase(root, manifest),
  ]);
  for (const step of steps) if (step.status === 'rejected') throw step.reason;
}
