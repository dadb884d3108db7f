// Builds dist/. `scripts/prepare.js` runs this when a source has changed.
import { mkdir, rm } from 'node:fs/promises';
import { copyGrammars, copyOnnxRuntime, packEmptyDatabase } from './assets';
import { buildCli } from './cli';
import { buildLibrary } from './library';
import { writeLicences } from './licences';
import { inDist } from './paths';
import { buildWorker } from './worker';

/** Each writes its part of dist/, and returns the files that it took code from. */
const STEPS: (() => Promise<string[]>)[] = [
  buildWorker,
  buildCli,
  buildLibrary,
  copyGrammars,
  copyOnnxRuntime,
  packEmptyDatabase,
];

await rm(inDist(), { recursive: true, force: true });
await mkdir(inDist());
const running = STEPS.map((step) => step());
// A failed step waits for the others, because wrangler spins for good once its parent is gone.
await Promise.allSettled(running);
writeLicences((await Promise.all(running)).flat());
