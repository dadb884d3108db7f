import { SheafError } from '../core/errors';
import type { Facts } from '../core/facts';
import { batchesOf } from '../core/grouping';
import { formatBytes, LIMITS } from '../core/limits';
import { FactsKey, type Holdings } from '../core/sync';
import { DERIVING } from '../graph/names';
import { COST, spend } from '../graph/pace';
import { indexedNames } from '../graph/snapshot';
import { factsHolding, indexTerms, TERMS_SCHEMA } from './term-index';

// `json` comes last, so that SQLite reads the other columns without it.
export const FACTS_SCHEMA = `
  CREATE TABLE facts (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    tokens INTEGER NOT NULL,
    skipped TEXT,
    json TEXT NOT NULL
  );
  ${TERMS_SCHEMA};
  CREATE VIRTUAL TABLE facts_names USING fts5(
    defined, used, content = '', contentless_delete = 1, tokenize = "unicode61 tokenchars '_$#'"
  )`;

/** Parsed facts take several times the room of their JSON, and an object has 128 MB. */
const CACHED_CHARACTERS = 8_000_000;
const CACHED_KEYS = 10_000;
/** A bound value may hold 2 MB. */
const KEYS_PER_QUERY = 20_000;

/** One line of an upload: a key, a space, and with tabs between the JSON, the terms and why it was skipped. */
interface UploadLine {
  key: string;
  json: string;
  terms: string;
  skipped: string | null;
  tokens: number;
  defined: string;
  used: string;
}

/** The facts of every checkout of a project, by key, with an index from names to keys. */
export class FactsStore {
  readonly #sql: SqlStorage;
  /** The oldest first. */
  readonly #cached = new Map<string, { facts: Facts; size: number; wasUsed: boolean }>();
  #cachedCharacters = 0;
  readonly #keysById = new Map<number, string>();

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  holdings(keys: string[]): Holdings {
    const holdings: Holdings = { missing: [], skipped: [] };
    for (const batch of batchesOf(keys, KEYS_PER_QUERY)) {
      const rows = this.#sql.exec<{ value: string; skipped: string | null }>(
        `SELECT value, skipped
         FROM json_each(?) LEFT JOIN facts ON facts.key = value
         WHERE facts.id IS NULL OR skipped IS NOT NULL`,
        JSON.stringify(batch),
      );
      for (const { value, skipped } of rows) {
        if (skipped === null) holdings.missing.push(value);
        else holdings.skipped.push([value, skipped]);
      }
    }
    return holdings;
  }

  /** Stores an upload, and says whether it replaced other facts under the same key, as a rebuild may. */
  add(upload: string): boolean {
    const lines = new Map(
      upload
        .split('\n')
        .filter(Boolean)
        .map(readUploadLine)
        .map((line) => [line.key, line]),
    );
    const absent = new Set(this.holdings([...lines.keys()]).missing);
    const replacing = [...lines.values()].filter(
      ({ key, json }) => !absent.has(key) && this.#json(key) !== json,
    );
    for (const { key } of replacing) this.delete(key);

    const added = [...lines.values()].filter(({ key }) => absent.has(key)).concat(replacing);
    // One table after another: FTS5 writes a segment whenever a statement that can fail runs in between.
    const rows = added.map((line) => ({ ...line, id: this.#insert(line) }));
    // An id comes into use again after its row is deleted, or the object erased.
    for (const { id } of rows) this.#keysById.delete(id);
    for (const { id, terms } of rows) indexTerms(this.#sql, id, terms);
    for (const { id, defined, used } of rows) {
      if (!defined && !used) continue;
      this.#sql.exec('INSERT INTO facts_names (rowid, defined, used) VALUES (?, ?, ?)', id, defined, used);
    }
    return replacing.length > 0;
  }

  delete(key: string): void {
    const rows = this.#sql.exec<{ id: number }>('DELETE FROM facts WHERE key = ? RETURNING id', key);
    for (const { id } of rows.toArray()) {
      this.#sql.exec('DELETE FROM facts_names WHERE rowid = ?', id);
      this.#sql.exec('DELETE FROM facts_terms WHERE rowid = ?', id);
    }
    this.#cachedCharacters -= this.#cached.get(key)?.size ?? 0;
    this.#cached.delete(key);
  }

  *keys(): Iterable<string> {
    for (const { key } of this.#sql.exec<{ key: string }>('SELECT key FROM facts')) yield key;
  }

  get(key: string): Facts | undefined {
    const cached = this.#cached.get(key);
    if (cached) {
      cached.wasUsed = true;
      return cached.facts;
    }
    const json = this.#json(key);
    if (json === undefined) return undefined;
    spend(COST.lookup + json.length);
    this.#makeRoom(json.length);
    const facts: Facts = JSON.parse(json);
    this.#cached.set(key, { facts, size: json.length, wasUsed: false });
    this.#cachedCharacters += json.length;
    return facts;
  }

  /** Drops the oldest, but gives what has been used since its last turn another one. */
  #makeRoom(wanted: number): void {
    for (const [key, cached] of this.#cached) {
      if (this.#cachedCharacters + wanted <= CACHED_CHARACTERS) return;
      this.#cached.delete(key);
      if (cached.wasUsed) this.#cached.set(key, Object.assign(cached, { wasUsed: false }));
      else this.#cachedCharacters -= cached.size;
    }
  }

  holding(term: string): ReturnType<typeof factsHolding> {
    return factsHolding(this.#sql, term);
  }

  keysWith(column: 'defined' | 'used', name: string): string[] {
    // What release 0.1.0 stored is indexed by the name alone.
    const forms = new Set([
      name,
      ...(column === 'used' ? [casedName(name), name.replace(DERIVING, '')] : []),
    ]);
    const { ids } = this.#sql
      .exec<{ ids: string }>(
        'SELECT json_group_array(rowid) AS ids FROM facts_names WHERE facts_names MATCH ?',
        [...forms].map((form) => `${column}: "${form.replace(/["\0]/g, ' ')}"`).join(' OR '),
      )
      .one();
    const keys = this.#keysOf(JSON.parse(ids));
    spend(COST.lookup + COST.row * keys.length);
    return keys;
  }

  /** Each row fills a page or more, so reading its key again for every name would cost more than the search. */
  #keysOf(ids: number[]): string[] {
    if (this.#keysById.size > CACHED_KEYS) this.#keysById.clear();
    const unknown = ids.filter((id) => !this.#keysById.has(id));
    if (unknown.length > 0) {
      const rows = this.#sql.exec<{ id: number; key: string }>(
        'SELECT id, key FROM facts WHERE id IN (SELECT value FROM json_each(?))',
        JSON.stringify(unknown),
      );
      for (const { id, key } of rows.toArray()) this.#keysById.set(id, key);
    }
    return ids.map((id) => this.#keysById.get(id) as string);
  }

  #json(key: string): string | undefined {
    return this.#sql.exec<{ json: string }>('SELECT json FROM facts WHERE key = ?', key).toArray()[0]?.json;
  }

  #insert({ key, tokens, skipped, json }: UploadLine): number {
    return this.#sql
      .exec<{ id: number }>(
        'INSERT INTO facts (key, tokens, skipped, json) VALUES (?, ?, ?, ?) RETURNING id',
        ...[key, tokens, skipped, json],
      )
      .one().id;
  }
}

/** The index ignores case. With the places of its capitals, `get` does not lead to every file that has `GET`. */
function casedName(name: string): string {
  if (!/^[A-Za-z_]\w*$/.test(name)) return name;
  let capitals = 0;
  for (let at = 0; at < name.length; at += 1) {
    const code = name.charCodeAt(at);
    if (code >= 65 && code <= 90) capitals ^= 1 << (at % 10);
  }
  return `${name}#${capitals}`;
}

function readUploadLine(line: string): UploadLine {
  if (line.length > LIMITS.factsBytes + 1024) {
    throw new SheafError(
      'too_large',
      `The facts of one file are over ${formatBytes(LIMITS.factsBytes)}. Upload with \`sheaf sync\`.`,
    );
  }
  const split = line.indexOf(' ');
  const [json = '', terms = '', skipped] = line.slice(split + 1).split('\t');
  try {
    const facts: Facts = JSON.parse(json);
    const { defined, used } = indexedNames(facts);
    return {
      key: FactsKey.parse(line.slice(0, split)),
      json,
      terms,
      skipped: skipped || null,
      tokens: Number(facts.tokens) || 0,
      defined: defined.join(' '),
      used: used.map(casedName).join(' '),
    };
  } catch {
    throw new SheafError(
      'invalid',
      'A line of this upload is not a key followed by facts. Upload with `sheaf sync`.',
    );
  }
}
