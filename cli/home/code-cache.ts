import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { packageFile } from '../system/package-files';
import { homePath, writePrivate } from './home';

/** Set by the build from the bundles' content. V8 itself checks only a source's length. */
const BUILD: string = (globalThis as { SHEAF_BUNDLES?: string }).SHEAF_BUNDLES ?? 'source';
/** A process that lives on has run what it needs to start by then. */
const SAVE_AFTER_MS = 700;

function readCache(path: string, header: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(path);
    return bytes.subarray(0, header.length).equals(header) ? bytes.subarray(header.length) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Runs a bundle of dist/cli with the bytecode that its last run for `purpose` left behind, since compiling
 * takes longer than most commands do. Node has a cache of its own only from version 22.
 */
export function runCached(bundle: string, purpose: string, saveAfterMs: number = SAVE_AFTER_MS): void {
  const filename = packageFile('dist/cli', `${bundle}.js`);
  const path = homePath('run', 'code', `${bundle}-${purpose}`);
  const header = Buffer.from(`${BUILD} ${process.version}`.padEnd(64));
  const cachedData = readCache(path, header);
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

  let isSaved = cachedData !== undefined && !script.cachedDataRejected;
  const save = (status = 0): void => {
    // Only a data folder that is in use gets a cache.
    if (isSaved || status !== 0 || !existsSync(homePath('machine'))) return;
    isSaved = true;
    try {
      writePrivate(path, Buffer.concat([header, script.createCachedData()]));
    } catch {
      // The next run compiles again.
    }
  };
  process.once('exit', save);
  setTimeout(save, saveAfterMs).unref();
  script.runInThisContext()(createRequire(filename), filename, dirname(filename), {});
}
