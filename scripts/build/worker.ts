import { execFile } from 'node:child_process';
import { readFile, rm } from 'node:fs/promises';
import { promisify } from 'node:util';
import type { Metafile } from 'esbuild';
import { inDist, inModules, ROOT } from './paths';

/** By wrangler, so that the local server runs the very bundle that a deploy uploads. */
export async function buildWorker(): Promise<string[]> {
  const report = inDist('worker.json');
  const args = ['deploy', '--dry-run', '--outdir', inDist('worker'), '--metafile', report];
  await promisify(execFile)(process.execPath, [inModules('wrangler/bin/wrangler.js'), ...args], {
    cwd: ROOT,
    env: { ...process.env, WRANGLER_SEND_METRICS: 'false', WRANGLER_HIDE_BANNER: 'true' },
  });
  const metafile: Metafile = JSON.parse(await readFile(report, 'utf8'));
  for (const path of [report, inDist('worker/index.js.map'), inDist('worker/README.md')]) await rm(path);
  return Object.keys(metafile.inputs);
}
