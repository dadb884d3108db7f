import { SheafError } from '../core/errors';
import type { Facts } from '../core/facts';
import { FactsKey } from '../core/sync';
import { indexedNames } from '../graph/snapshot';
import { factsHolding, indexTerms, TERMS_SCHEMA } from './term-index';

export const FACTS_SCHEMA = `
  CREATE TABLE facts (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    tokens INTEGER NOT NULL,
    json TEXT NOT NULL
  );
  ${TERMS_SCHEMA};
  CREATE VIRTUAL TABLE facts_names USING fts5(
    defined, used, content = '', contentless_delete = 1, tokenize = "unicode61 tokenchars '_$#'"
  )`;

/** Parsed facts take several times the room of their JSON, and an object has 128 MB. */
const CACHED_CHARACTERS = 8_000_000;

/** The facts of every checkout of a project, by key, with an index from names to keys. */
export class FactsStore {
  readonly #sql: SqlStorage;
  readonly #cache = new Map<string, Facts>();
  #cachedCharacters = 0;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  missing(keys: string[]): string[] {
    const missing: string[] = [];
    // A bound value may hold 2 MB.
    for (let start = 0; start < keys.length; start += 20_000) {
      const rows = this.#sql.exec<{ value: string }>(
        'SELECT value FROM json_each(?) WHERE value NOT IN (SELECT key FROM facts)',
        JSON.stringify(keys.slice(start, start + 20_000)),
      );
      for (const { value } of rows) missing.push(value);
    }
    return missing;
  }

  /** Takes one line of an upload: a key, a space, the facts as JSON, and after a tab the search terms. */
  add(line: string): void {
    const { key, json, terms, tokens, defined, used } = readUploadLine(line);
    const [row] = this.#sql
      .exec<{ id: number }>(
        'INSERT OR IGNORE INTO facts (key, tokens, json) VALUES (?, ?, ?) RETURNING id',
        key,
        tokens,
        json,
      )
      .toArray();
    if (!row) return;
    indexTerms(this.#sql, row.id, terms);
    this.#sql.exec(
      'INSERT INTO facts_names (rowid, defined, used) VALUES (?, ?, ?)',
      row.id,
      defined.join(' '),
      used.join(' '),
    );
  }

  get(key: string): Facts | undefined {
    const cached = this.#cache.get(key);
    if (cached) return cached;
    const [row] = this.#sql.exec<{ json: string }>('SELECT json FROM facts WHERE key = ?', key).toArray();
    if (!row) return undefined;
    if (this.#cachedCharacters > CACHED_CHARACTERS) {
      this.#cache.clear();
      this.#cachedCharacters = 0;
    }
    const facts: Facts = JSON.parse(row.json);
    this.#cache.set(key, facts);
    this.#cachedCharacters += row.json.length;
    return facts;
  }

  holding(term: string): ReturnType<typeof factsHolding> {
    return factsHolding(this.#sql, term);
  }

  keysWith(column: 'defined' | 'used', name: string): string[] {
    const rows = this.#sql.exec<{ key: string }>(
      'SELECT key FROM facts WHERE id IN (SELECT rowid FROM facts_names WHERE facts_names MATCH ?)',
      `${column}: "${name.replace(/["\0]/g, ' ')}"`,
    );
    return rows.toArray().map(({ key }) => key);
  }
}

function readUploadLine(line: string): {
  key: string;
  json: string;
  terms: string;
  tokens: number;
  defined: string[];
  used: string[];
} {
  const split = line.indexOf(' ');
  const [json = '', terms = ''] = line.slice(split + 1).split('\t');
  try {
    const facts: Facts = JSON.parse(json);
    return {
      key: FactsKey.parse(line.slice(0, split)),
      json,
      terms,
      tokens: Number(facts.tokens) || 0,
      ...indexedNames(facts),
    };
  } catch {
    throw new SheafError(
      'invalid',
      'A line of this upload is not a key followed by facts. Upload with `sheaf sync`.',
    );
  }
}
