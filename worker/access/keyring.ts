import { DurableObject } from 'cloudflare:workers';
import type { TokenRecord } from '../core/access';
import { SheafError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { Env } from '../env';
import { migrateObject } from '../object-schema';

const SCHEMA = [
  `CREATE TABLE spaces (
     name TEXT PRIMARY KEY
   ) WITHOUT ROWID;
   INSERT INTO spaces VALUES ('default');
   CREATE TABLE tokens (
     hash TEXT PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     space TEXT NOT NULL,
     person TEXT NOT NULL,
     role TEXT NOT NULL,
     projects TEXT NOT NULL,
     label TEXT,
     parent TEXT,
     created_at INTEGER NOT NULL,
     expires_at INTEGER
   ) WITHOUT ROWID`,
];

const LIVE_TOKENS = `
  SELECT id, space, person, role, projects, label, parent, created_at AS createdAt, expires_at AS expiresAt
  FROM tokens
  WHERE (expires_at IS NULL OR expires_at > ?)`;

const REVOKE_WITH_OFFSPRING = `
  WITH RECURSIVE doomed (id) AS (
    SELECT ?
    UNION
    SELECT tokens.id FROM tokens JOIN doomed ON tokens.parent = doomed.id
  )
  DELETE FROM tokens WHERE id IN doomed`;

type Row = Omit<TokenRecord, 'projects'> & { projects: string };

/** The server's spaces and tokens. It holds a token's hash, never the token. */
export class Keyring extends DurableObject<Env> {
  readonly #sql = this.ctx.storage.sql;

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    migrateObject(state.storage, SCHEMA);
  }

  spaces(): string[] {
    const rows = this.#sql.exec<{ name: string }>('SELECT name FROM spaces ORDER BY name');
    return rows.toArray().map(({ name }) => name);
  }

  find(hash: string): TokenRecord | undefined {
    return this.#live('AND hash = ?', hash)[0];
  }

  tokens(): TokenRecord[] {
    return this.#live('ORDER BY created_at');
  }

  tokensOf(space: string, person: string): TokenRecord[] {
    return this.#live('AND space = ? AND person = ? ORDER BY created_at', space, person);
  }

  add(hash: string, token: TokenRecord): void {
    const { id, space, person, role, projects, label, parent, createdAt, expiresAt } = token;
    if (this.tokensOf(space, person).length >= LIMITS.tokensPerPerson) {
      throw new SheafError(
        'rate_limited',
        `${person} is at the limit of ${LIMITS.tokensPerPerson} tokens. Revoke some with \`sheaf token revoke\`.`,
      );
    }
    this.#sql.exec('INSERT OR IGNORE INTO spaces VALUES (?)', space);
    this.#sql.exec(
      'INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[hash, id, space, person, role, JSON.stringify(projects), label, parent, createdAt, expiresAt],
    );
  }

  /** Ends a token and all that were made with it. */
  revoke(id: string): void {
    this.#sql.exec(REVOKE_WITH_OFFSPRING, id);
  }

  #live(clause: string, ...values: string[]): TokenRecord[] {
    return this.#sql
      .exec<Row>(`${LIVE_TOKENS} ${clause}`, Date.now(), ...values)
      .toArray()
      .map((row) => ({ ...row, projects: JSON.parse(row.projects) }));
  }
}
