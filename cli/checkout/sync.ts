import { createHash, randomUUID } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { asSheafError, SheafError } from '../../worker/core/errors';
import { formatBytes, LIMITS } from '../../worker/core/limits';
import type { Difference } from '../../worker/core/sync';
import type { ProjectClient } from '../client/project';
import { homePath, writePrivate } from '../local/home';
import { EXTRACTOR_VERSION, ParsePool } from '../parse/pool';
import type { Checkout } from './checkout';
import { git } from './git';
import { blobsAt, pathsChangedSince, readBlobs, resolveBase } from './history';
import { admits, listFiles } from './walk';

const UPLOAD_CHARACTERS = 1_000_000;
/** A file written this recently can change again with the same size and time, so its stamp is not trusted. */
const RACY_MS = 2000;

interface FileState {
  stamp: string;
  key: string;
}

/** What the last sync sent. It is only a cache: without it, the whole snapshot is sent. */
interface SyncState {
  snapshot: string | null;
  files: Map<string, FileState>;
}

export interface SyncReport {
  project: string;
  files: number;
  changed: string[];
  removed: string[];
  skipped: { path: string; reason: string }[];
  /** Files whose facts the project lacked. */
  parsed: number;
}

export type Progress = (done: number, total: number) => void;

function keyOf(path: string, bytes: Uint8Array): string {
  return createHash('sha256')
    .update(`${EXTRACTOR_VERSION} ${extname(path)} `)
    .update(bytes)
    .digest('hex')
    .slice(0, 24);
}

/** Brings the server's snapshot of one checkout up to date. */
export class Syncer {
  readonly #checkout: Checkout;
  readonly #project: ProjectClient;
  readonly #pool = new ParsePool();
  readonly #statePath: string;
  #state: SyncState = { snapshot: null, files: new Map() };

  constructor(checkout: Checkout, project: ProjectClient) {
    this.#checkout = checkout;
    this.#project = project;
    this.#statePath = homePath('checkouts', `${checkout.id}.json`);
    try {
      const { snapshot, files } = JSON.parse(readFileSync(this.#statePath, 'utf8'));
      this.#state = { snapshot, files: new Map(files) };
    } catch {
      // The first sync here.
    }
  }

  has(path: string): boolean {
    return this.#state.files.has(path);
  }

  paths(): Iterable<string> {
    return this.#state.files.keys();
  }

  /** How the commit that `base` stands for differs from the snapshot. Uploads the facts that this takes. */
  async baseline(base?: string): Promise<Difference> {
    const { root, isRepo, settings } = this.#checkout;
    if (!isRepo)
      throw new SheafError(
        'invalid',
        `${root} is not a git repo, so it has no commit to compare with. Name the files.`,
      );
    const commit = await resolveBase(root, base);
    if (!commit) return { commit, files: [...this.paths()].map((path) => [path, null]) };
    const [blobs, changed] = await Promise.all([blobsAt(root, commit), pathsChangedSince(root, commit)]);
    const files: Difference['files'] = [...this.paths()]
      .filter((path) => !blobs.has(path))
      .map((path) => [path, null]);
    for (const path of changed.filter(admits(settings))) {
      const blob = blobs.get(path);
      const [bytes] = blob && blob.size <= LIMITS.sourceBytes ? await readBlobs(root, [blob]) : [];
      const key = bytes && keyOf(path, bytes);
      if (!key || key === this.#state.files.get(path)?.key) continue;
      await this.#project.addFacts([{ key, facts: (await this.#pool.parse({ path, bytes })).facts }]);
      files.push([path, key]);
    }
    return { commit, files };
  }

  async sync(onProgress?: Progress): Promise<SyncReport> {
    try {
      return await this.#sync(onProgress);
    } catch (error) {
      if (asSheafError(error)?.code !== 'conflict') throw error;
      this.#state = { snapshot: null, files: new Map() };
      return this.#sync(onProgress);
    }
  }

  async #sync(onProgress?: Progress): Promise<SyncReport> {
    const { id, root, isRepo } = this.#checkout;
    const [paths, branch, commit] = await Promise.all([
      listFiles(this.#checkout),
      isRepo ? git(root, 'branch', '--show-current') : undefined,
      isRepo ? git(root, 'rev-parse', 'HEAD') : undefined,
    ]);
    const before = this.#state;
    const report: SyncReport = {
      project: this.#project.name,
      files: 0,
      changed: [],
      removed: [],
      skipped: [],
      parsed: 0,
    };
    const files = this.#scan(paths, report);
    const changed = [...files].filter(([path, { key }]) => before.files.get(path)?.key !== key);
    report.files = files.size;
    report.changed = changed.map(([path]) => path);
    report.removed = [...before.files.keys()].filter((path) => !files.has(path));

    await this.#uploadMissing(changed, report, onProgress);
    const snapshot = randomUUID();
    await this.#project.changeSnapshot(id, {
      root,
      branch: branch || null,
      commit: commit ?? null,
      base: before.snapshot,
      snapshot,
      set: changed.map(([path, { key }]) => [path, key]),
      remove: report.removed,
    });
    this.#state = { snapshot, files };
    writePrivate(this.#statePath, JSON.stringify({ snapshot, files: [...files] }));
    return report;
  }

  #scan(paths: string[], report: SyncReport): Map<string, FileState> {
    const files = new Map<string, FileState>();
    for (const path of paths) {
      const file = join(this.#checkout.root, path);
      const stats = lstatSync(file, { throwIfNoEntry: false });
      if (!stats?.isFile()) continue;
      if (stats.size > LIMITS.sourceBytes) {
        report.skipped.push({ path, reason: `over ${formatBytes(LIMITS.sourceBytes)}` });
        continue;
      }
      const stamp = `${EXTRACTOR_VERSION} ${stats.size} ${stats.ctimeMs}`;
      const known = this.#state.files.get(path);
      const key = known?.stamp === stamp ? known.key : keyOf(path, readFileSync(file));
      files.set(path, { key, stamp: Date.now() - stats.ctimeMs < RACY_MS ? '' : stamp });
    }
    return files;
  }

  async #uploadMissing(
    changed: [string, FileState][],
    report: SyncReport,
    onProgress?: Progress,
  ): Promise<void> {
    if (changed.length === 0) return;
    const missing = new Set(
      await this.#project.missingFacts([...new Set(changed.map(([, { key }]) => key))]),
    );
    const queue = changed.filter(([, { key }]) => missing.delete(key));
    const total = queue.length;
    const work = async (): Promise<void> => {
      let batch: { key: string; facts: string }[] = [];
      let size = 0;
      for (let next = queue.pop(); next; next = queue.pop()) {
        const [path, state] = next;
        const bytes = readFileSync(join(this.#checkout.root, path));
        // The file may have changed since the scan, and facts must never be stored under another content's key.
        state.key = keyOf(path, bytes);
        const { facts, skipped } = await this.#pool.parse({ path, bytes });
        if (skipped) report.skipped.push({ path, reason: skipped });
        report.parsed += 1;
        onProgress?.(report.parsed, total);
        batch.push({ key: state.key, facts });
        size += facts.length;
        if (size < UPLOAD_CHARACTERS) continue;
        await this.#project.addFacts(batch);
        batch = [];
        size = 0;
      }
      if (batch.length > 0) await this.#project.addFacts(batch);
    };
    await Promise.all(Array.from({ length: this.#pool.size }, work));
  }
}
