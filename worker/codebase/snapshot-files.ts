// Rows are billed, so a snapshot is a fixed number of them and not one for each file. A path's hash picks its row.
export const SNAPSHOT_FILES_SCHEMA = `
  CREATE TABLE snapshot_files (
    checkout TEXT NOT NULL,
    bucket INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (checkout, bucket)
  )`;

/** With as many files as a checkout may have, a bucket is a quarter of the 2 MB that a row holds. */
const BUCKETS = 64;

type Entry = [path: string, key: string];

/** What a write changed: each path's new key, or null where it was removed. */
export type FileChanges = Map<string, string | null>;

function bucketOf(path: string): number {
  let hash = 0;
  for (let at = 0; at < path.length; at += 1) hash = (hash * 31 + path.charCodeAt(at)) % 1_000_003;
  return hash % BUCKETS;
}

/** Applies `changes` to `files`, and returns `files`. */
export function withChanges(
  files: Map<string, string>,
  changes: Iterable<[path: string, key: string | null]>,
): Map<string, string> {
  for (const [path, key] of changes) {
    if (key === null) files.delete(path);
    else files.set(path, key);
  }
  return files;
}

/** The paths that only one of two maps has, or that they give different keys, sorted. */
export function pathsThatDiffer<Key>(before: Map<string, Key>, after: Map<string, Key>): string[] {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => before.get(path) !== after.get(path)).sort();
}

/** The map from path to facts key of each checkout. */
export class SnapshotFiles {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  *entries(checkout: string): Iterable<Entry> {
    for (let bucket = 0; bucket < BUCKETS; bucket += 1) yield* this.#read(checkout, bucket);
  }

  /** Writes only the rows that differ. `remove` is `others` to remove every path that `set` lacks. */
  write(
    checkout: string,
    set: Entry[],
    remove: string[] | 'others',
  ): { changes: FileChanges; growth: number } {
    const setIn = Map.groupBy(set, ([path]) => bucketOf(path));
    const removeIn = Map.groupBy(remove === 'others' ? [] : remove, bucketOf);
    const changes: FileChanges = new Map();
    let growth = 0;
    for (let bucket = 0; bucket < BUCKETS; bucket += 1) {
      if (remove !== 'others' && !setIn.has(bucket) && !removeIn.has(bucket)) continue;
      const before = new Map(this.#read(checkout, bucket));
      const after = new Map(remove === 'others' ? [] : before);
      for (const path of removeIn.get(bucket) ?? []) after.delete(path);
      withChanges(after, setIn.get(bucket) ?? []);

      const changedSoFar = changes.size;
      for (const path of before.keys()) if (!after.has(path)) changes.set(path, null);
      for (const [path, key] of after) if (before.get(path) !== key) changes.set(path, key);
      if (changes.size > changedSoFar) this.#store(checkout, bucket, after);
      growth += after.size - before.size;
    }
    return { changes, growth };
  }

  delete(checkout: string): void {
    this.#sql.exec('DELETE FROM snapshot_files WHERE checkout = ?', checkout);
  }

  #read(checkout: string, bucket: number): Entry[] {
    const [row] = this.#sql
      .exec<{ json: string }>(
        'SELECT json FROM snapshot_files WHERE checkout = ? AND bucket = ?',
        checkout,
        bucket,
      )
      .toArray();
    return row ? JSON.parse(row.json) : [];
  }

  #store(checkout: string, bucket: number, files: Map<string, string>): void {
    this.#sql.exec(
      `INSERT INTO snapshot_files VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET json = excluded.json`,
      checkout,
      bucket,
      JSON.stringify([...files]),
    );
  }
}
