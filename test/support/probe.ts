import { join } from 'node:path';
import { build } from 'esbuild';
import { Miniflare } from 'miniflare';
import { ROOT } from './sheaf';

/** Runs a test's own Worker in workerd. Its imports start at `folder`, and `classes` gives each binding's object. */
export async function startProbe(source, folder, classes) {
  const { outputFiles } = await build({
    stdin: { contents: source, resolveDir: join(ROOT, folder) },
    bundle: true,
    write: false,
    format: 'esm',
    external: ['cloudflare:*', 'node:*'],
  });
  return new Miniflare({
    modules: [{ type: 'ESModule', path: 'index.js', contents: outputFiles[0].text }],
    cf: false,
    compatibilityDate: '2026-04-26',
    compatibilityFlags: ['nodejs_compat'],
    durableObjects: Object.fromEntries(
      Object.entries(classes).map(([binding, className]) => [binding, { className, useSQLite: true }]),
    ),
  });
}
