import type { CommitUpload } from '../../core/stored-source';
import { SnapshotFiles } from '../snapshot-files';

export const COMMITS_SCHEMA = `
  CREATE TABLE commits (
    hash TEXT PRIMARY KEY,
    committed_at INTEGER NOT NULL,
    stored_at INTEGER NOT NULL,
    rules TEXT,
    stored_by TEXT NOT NULL,
    files INTEGER NOT NULL,
    submodules TEXT NOT NULL,
    lineage TEXT NOT NULL
  );
  CREATE TABLE branches (
    name TEXT PRIMARY KEY,
    hash TEXT NOT NULL,
    fork TEXT,
    moved_at INTEGER NOT NULL,
    seen_at INTEGER NOT NULL,
    rewritten_at INTEGER NOT NULL
  )`;

const PREFIX = 'commit:';
const COLUMNS =
  'hash, committed_at AS committedAt, stored_at AS storedAt, rules, stored_by AS storedBy, files';

export type StoredCommit = {
  hash: string;
  committedAt: number;
  storedAt: number;
  /** Null if only its facts are kept. */
  rules: string | null;
  storedBy: string;
  files: number;
};

type Branch = {
  name: string;
  hash: string;
  fork: string | null;
  movedAt: number;
  /** When a clone saw it come to `hash`, and when one last saw it rewritten. In seconds, and 0 if unknown. */
  seenAt: number;
  rewrittenAt: number;
};
type Lineage = Pick<CommitUpload, 'ancestors' | 'firstParents'>;

/** The id of a commit's snapshot, which no checkout's can be. */
export function snapshotOf(hash: string): string {
  return PREFIX + hash;
}

export function commitOf(snapshot: string): string | undefined {
  return snapshot.startsWith(PREFIX) ? snapshot.slice(PREFIX.length) : undefined;
}

/** The commits that a project keeps apart from any checkout, and the branches that name them. */
export class Commits {
  readonly #sql: SqlStorage;
  /** Each path's value is its facts key and, after a space, its text's key. A third word says why it has none. */
  readonly #files: SnapshotFiles;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    this.#files = new SnapshotFiles(sql);
  }

  /** The most recently stored first. */
  all(): StoredCommit[] {
    return this.#sql.exec<StoredCommit>(`SELECT ${COLUMNS} FROM commits ORDER BY stored_at DESC`).toArray();
  }

  get(hash: string): StoredCommit | undefined {
    return this.#sql.exec<StoredCommit>(`SELECT ${COLUMNS} FROM commits WHERE hash = ?`, hash).toArray()[0];
  }

  /** The most recently moved first. */
  branches(): Branch[] {
    return this.#sql
      .exec<Branch>(`SELECT name, hash, fork, moved_at AS movedAt, seen_at AS seenAt, rewritten_at AS rewrittenAt
         FROM branches ORDER BY moved_at DESC`)
      .toArray();
  }

  lineage(hash: string): Lineage {
    const row = this.#sql.exec<{ lineage: string }>('SELECT lineage FROM commits WHERE hash = ?', hash).one();
    return JSON.parse(row.lineage);
  }

  submodules(hash: string): string[] {
    const row = this.#sql
      .exec<{ paths: string }>('SELECT submodules AS paths FROM commits WHERE hash = ?', hash)
      .one();
    return JSON.parse(row.paths);
  }

  /** The facts key, or the text's key, of each path that has one. */
  files(hash: string, kind: 'facts' | 'text'): Map<string, string> {
    const files = new Map<string, string>();
    for (const [path, keys] of this.#files.entries(snapshotOf(hash))) {
      const key = keys.split(' ')[kind === 'facts' ? 0 : 1];
      if (key) files.set(path, key);
    }
    return files;
  }

  /** The paths that have no text because of their size. */
  oversized(hash: string): string[] {
    return [...this.#files.entries(snapshotOf(hash))].flatMap(([path, keys]) =>
      keys.endsWith(' oversized') ? path : [],
    );
  }

  /** Adds to `keys` every one that a commit names. */
  keysInUse(kind: 'facts' | 'text', keys = new Set<string>()): Set<string> {
    for (const { hash } of this.all()) for (const key of this.files(hash, kind).values()) keys.add(key);
    return keys;
  }

  put(commit: Omit<CommitUpload, 'rules'> & Pick<StoredCommit, 'rules'>): void {
    const { hash, committedAt, rules, storedBy, submodules, ancestors, firstParents, files } = commit;
    const entries = files.map(([path, facts, text, lack]): [string, string] => [
      path,
      `${facts} ${text ?? ''}${lack ? ` ${lack}` : ''}`,
    ]);
    this.#files.write(snapshotOf(hash), entries, 'others');
    this.#sql.exec(
      'INSERT OR REPLACE INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      ...[hash, committedAt, Date.now(), rules, storedBy, files.length, JSON.stringify(submodules)],
      JSON.stringify({ ancestors, firstParents }),
    );
  }

  remove(hash: string): void {
    this.#files.delete(snapshotOf(hash));
    this.#sql.exec('DELETE FROM commits WHERE hash = ?', hash);
  }

  moveBranch({ name, hash, fork, seenAt, rewrittenAt }: Omit<Branch, 'movedAt'>): void {
    this.#sql.exec(
      'INSERT OR REPLACE INTO branches VALUES (?, ?, ?, ?, ?, ?)',
      ...[name, hash, fork, Date.now(), seenAt, rewrittenAt],
    );
  }

  removeBranch(name: string): void {
    this.#sql.exec('DELETE FROM branches WHERE name = ?', name);
  }
}
