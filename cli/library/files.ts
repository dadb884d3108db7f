import { type ChildProcess, spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { type ErrorCode, SheafError } from '../../worker/core/errors';
import { findCheckout } from '../checkout/checkout';
import { readDocument } from '../checkout/documents';
import { MAIN_SCRIPT } from '../system/package-files';
import { realPath } from '../system/paths';
import type { Handle } from './handle';
import type { Project, SyncReport, Watcher, WatchOptions } from './node-project';

type Line = SyncReport | { error: { type: ErrorCode; message: string } };

interface Running {
  child: ChildProcess;
  /** Rejects with the command's own error, if it fails. */
  ended: Promise<void>;
}

/** Parsing starts threads and sets V8 flags, which are not a library's to impose, so it has a process of its own. */
async function startSync(
  handle: Handle,
  folder: string,
  flags: string[],
  onSync?: (report: SyncReport) => void,
): Promise<Running> {
  const { server, name } = await handle.connect();
  const args = [MAIN_SCRIPT, 'sync', resolve(folder), '--json', `--project=${name}`, ...flags];
  const child = spawn(process.execPath, args, {
    env: { ...process.env, SHEAF_URL: server.url, SHEAF_TOKEN: server.token },
    stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
    windowsHide: true,
  });
  const stop = (): boolean => child.kill();
  process.once('exit', stop);
  let failure = new SheafError('internal', 'The sync stopped. Run `sheaf sync` in the folder to see why.');
  createInterface(child.stdout as NodeJS.ReadableStream).on('line', (text) => {
    const line: Line = JSON.parse(text);
    if ('error' in line) failure = new SheafError(line.error.type, line.error.message);
    else onSync?.({ files: line.files, changed: line.changed, removed: line.removed, skipped: line.skipped });
  });
  const ended = new Promise<void>((succeed, fail) => {
    child.once('error', fail);
    child.once('close', (status) => (status === 0 ? succeed() : fail(failure)));
  }).finally(() => process.off('exit', stop));
  return { child, ended };
}

async function sync(handle: Handle, folder = '.'): Promise<SyncReport> {
  const reports: SyncReport[] = [];
  const { ended } = await startSync(handle, folder, [], (report) => reports.push(report));
  await ended;
  handle.cwd = realPath(folder);
  return reports[0] as SyncReport;
}

async function watch(
  handle: Handle,
  folder = '.',
  { allowEdit, onSync }: WatchOptions = {},
): Promise<Watcher> {
  const { child, ended } = await startSync(
    handle,
    folder,
    ['--watch', ...(allowEdit ? ['--allow-edit'] : [])],
    onSync,
  );
  const ready = new Promise<void>((succeed) =>
    child.on('message', (message) => 'ready' in Object(message) && succeed()),
  );
  await Promise.race([ready, ended]);
  handle.cwd = realPath(folder);
  return {
    async close() {
      child.kill();
      // Where there are no signals, being ended counts as a failure.
      await ended.catch(() => undefined);
    },
  };
}

/** A handle's project, with the methods that need a file system. */
export function withFiles(handle: Handle): Project {
  const methods: Pick<Project, 'addDocument' | 'sync' | 'watch'> = {
    addDocument: async (document, options) =>
      handle.addDocument(
        typeof document === 'string' ? readDocument((await findCheckout('.')).root, document) : document,
        options,
      ),
    sync: (folder) => sync(handle, folder),
    watch: (folder, options) => watch(handle, folder, options),
  };
  return Object.assign(handle.project(), methods);
}
