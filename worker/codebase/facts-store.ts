import { SheafError } from '../core/errors';
import type { Facts } from '../core/facts';
import { formatBytes, LIMITS } from '../core/limits';
import { FactsKey, type Holdings } from '../core/sync';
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
const CACHED_CHARACTERS = 4_000_000;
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
  // A cache in two generations. When the recent one is full, the older one is dropped.
  #recent = new Map<string, { facts: Facts; size: number }>();
  #older = new Map<string, { facts: Facts; size: number }>();
  #recentCharacters = 0;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  holdings(keys: string[]): Holdings {
    const holdings: Holdings = { missing: [], skipped: [] };
    for (let start = 0; start < keys.length; start += KEYS_PER_QUERY) {
      const rows = this.#sql.exec<{ value: string; skipped: string | null }>(
        `SELECT value, skipped
         FROM json_each(?) LEFT JOIN facts ON facts.key = value
         WHERE facts.id IS NULL OR skipped IS NOT NULL`,
        JSON.stringify(keys.slice(start, start + KEYS_PER_QUERY)),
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
    this.#recent.delete(key);
    this.#older.delete(key);
  }

  *keys(): Iterable<string> {
    for (const { key } of this.#sql.exec<{ key: string }>('SELECT key FROM facts')) yield key;
  }

  get(key: string): Facts | undefined {
    const recent = this.#recent.get(key);
    if (recent) return recent.facts;
    let cached = this.#older.get(key);
    if (!cached) {
      const json = this.#json(key);
      if (json === undefined) return undefined;
      spend(COST.lookup + json.length);
      cached = { facts: JSON.parse(json), size: json.length };
    }
    if (this.#recentCharacters > CACHED_CHARACTERS) {
      this.#older = this.#recent;
      this.#recent = new Map();
      this.#recentCharacters = 0;
    }
    this.#recent.set(key, cached);
    this.#recentCharacters += cached.size;
    return cached.facts;
  }

  holding(term: string): ReturnType<typeof factsHolding> {
    return factsHolding(this.#sql, term);
  }

  keysWith(column: 'defined' | 'used', name: string): string[] {
    // What release 0.1.0 stored is indexed by the name alone.
    const forms = new Set([name, column === 'used' ? casedName(name) : name]);
    const rows = this.#sql.exec<{ key: string }>(
      'SELECT key FROM facts WHERE id IN (SELECT rowid FROM facts_names WHERE facts_names MATCH ?)',
      [...forms].map((form) => `${column}: "${form.replace(/["\0]/g, ' ')}"`).join(' OR '),
    );
    const keys = rows.toArray().map(({ key }) => key);
    spend(COST.lookup + COST.row * keys.length);
    return keys;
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
