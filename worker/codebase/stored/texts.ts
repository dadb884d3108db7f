import { SheafError } from '../../core/errors';
import { batchesOf } from '../../core/grouping';
import { formatBytes, LIMITS } from '../../core/limits';
import type { TextSizes, Texts } from '../../core/stored-source';

// `text` comes last, so that SQLite reads the other columns without it. The index holds no positions, which
// makes it a fraction of the size: it only says which texts have all of some trigrams.
export const TEXTS_SCHEMA = `
  CREATE TABLE texts (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    bytes INTEGER NOT NULL,
    stored_at INTEGER NOT NULL,
    text TEXT NOT NULL
  );
  CREATE VIRTUAL TABLE text_trigrams USING fts5(
    text, content = '', contentless_delete = 1, detail = none, tokenize = 'trigram'
  )`;

/** A bound value may hold 2 MB. */
const KEYS_PER_QUERY = 20_000;

type TextTotals = { texts: number; bytes: number };

/** Each committed text of a project once, with an index of its trigrams. Call what writes inside a transaction. */
export class TextStore {
  readonly #sql: SqlStorage;
  readonly #kv: SyncKvStorage;

  constructor({ sql, kv }: DurableObjectStorage) {
    this.#sql = sql;
    this.#kv = kv;
  }

  /** Kept as they change, since counting would read every row. */
  totals(): TextTotals {
    return this.#kv.get<TextTotals>('textTotals') ?? { texts: 0, bytes: 0 };
  }

  missing(keys: string[]): Set<string> {
    const missing = new Set<string>();
    for (const batch of batchesOf(keys, KEYS_PER_QUERY)) {
      const rows = this.#sql.exec<{ value: string }>(
        'SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM texts WHERE texts.key = value)',
        JSON.stringify(batch),
      );
      for (const { value } of rows) missing.add(value);
    }
    return missing;
  }

  /** The keys that are missing. Refuses if their texts would not fit. */
  requireRoom(sizes: TextSizes): Set<string> {
    const missing = this.missing(sizes.map(([key]) => key));
    let { bytes } = this.totals();
    for (const [key, size] of new Map(sizes)) if (missing.has(key)) bytes += size;
    if (bytes <= LIMITS.storedBytes) return missing;
    throw new SheafError(
      'too_large',
      `Stored source would come to ${formatBytes(bytes)}, over a project's limit of ${formatBytes(LIMITS.storedBytes)}. Leave folders out with "exclude" in .sheaf.json.`,
    );
  }

  add(texts: Texts): void {
    const encoder = new TextEncoder();
    const sized = [...new Map(texts)].map(([key, text]) => ({
      key,
      text,
      bytes: encoder.encode(text).length,
    }));
    if (sized.some(({ bytes }) => bytes > LIMITS.storedFileBytes)) {
      throw new SheafError(
        'too_large',
        `A text is over the limit of ${formatBytes(LIMITS.storedFileBytes)}. Upload with \`sheaf sync\`.`,
      );
    }
    const missing = this.requireRoom(sized.map(({ key, bytes }) => [key, bytes]));
    const added = sized.filter(({ key }) => missing.has(key));
    // One table after another: FTS5 writes a segment whenever a statement that can fail runs in between.
    const rows = added.map(({ key, text, bytes }) => {
      const insert = 'INSERT INTO texts (key, bytes, stored_at, text) VALUES (?, ?, ?, ?) RETURNING id';
      return { text, id: this.#sql.exec<{ id: number }>(insert, key, bytes, Date.now(), text).one().id };
    });
    for (const { id, text } of rows) {
      this.#sql.exec('INSERT INTO text_trigrams (rowid, text) VALUES (?, ?)', id, text.replaceAll('\0', ' '));
    }
    this.#count(added, 1);
  }

  get(key: string): string | undefined {
    return this.#sql.exec<{ text: string }>('SELECT text FROM texts WHERE key = ?', key).toArray()[0]?.text;
  }

  /** The keys of the texts that match a query of the index. */
  matching(trigrams: string): Set<string> {
    const rows = this.#sql.exec<{ key: string }>(
      'SELECT key FROM texts WHERE id IN (SELECT rowid FROM text_trigrams WHERE text_trigrams MATCH ?)',
      trigrams,
    );
    return new Set(Array.from(rows, ({ key }) => key));
  }

  /** Drops the texts that are not in use, unless they came after `since`. Says whether any such is left. */
  sweep(inUse: Set<string>, since: number): boolean {
    const unused = this.#sql
      .exec<{ id: number; key: string; bytes: number; at: number }>(
        'SELECT id, key, bytes, stored_at AS at FROM texts',
      )
      .toArray()
      .filter(({ key }) => !inUse.has(key));
    const dropped = unused.filter(({ at }) => at <= since);
    for (const { id } of dropped) this.#sql.exec('DELETE FROM texts WHERE id = ?', id);
    for (const { id } of dropped) this.#sql.exec('DELETE FROM text_trigrams WHERE rowid = ?', id);
    this.#count(dropped, -1);
    return unused.length > dropped.length;
  }

  clear(): void {
    this.#sql.exec(`DROP TABLE texts; DROP TABLE text_trigrams; ${TEXTS_SCHEMA}`);
    this.#kv.delete('textTotals');
  }

  #count(changed: { bytes: number }[], sign: 1 | -1): void {
    if (changed.length === 0) return;
    const { texts, bytes } = this.totals();
    this.#kv.put('textTotals', {
      texts: texts + sign * changed.length,
      bytes: changed.reduce((sum, text) => sum + sign * text.bytes, bytes),
    });
  }
}
