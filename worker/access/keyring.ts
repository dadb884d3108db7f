import { DurableObject } from 'cloudflare:workers';
import { codebaseObject } from '../codebase/object';
import type { TokenRecord } from '../core/access';
import { SheafError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { Env } from '../platform/env';
import { Jobs, jobsSchemaWith } from '../platform/jobs';
import { migrateObject } from '../platform/object-schema';
import { OAUTH_SCHEMA, type OAuthEntry, OAuthStore } from './oauth-store';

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
   ) WITHOUT ROWID;
   CREATE TABLE links (
     token TEXT NOT NULL,
     space TEXT NOT NULL,
     person TEXT NOT NULL,
     project TEXT NOT NULL,
     PRIMARY KEY (token, project)
   ) WITHOUT ROWID;
   ${OAUTH_SCHEMA}`,
  jobsSchemaWith('sweep'),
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

const PURGE_MS = 86_400_000;

type LinkRow = { token: string; space: string; person: string; project: string };
type Row = Omit<TokenRecord, 'projects'> & { projects: string };

/** The server's spaces and tokens. It holds a token's hash, never the token. */
export class Keyring extends DurableObject<Env> {
  readonly #sql = this.ctx.storage.sql;
  readonly #oauth = new OAuthStore(this.#sql);
  readonly #jobs = new Jobs<{ sweep: null }>(this.ctx.storage, { sweep: () => this.#sweep() });

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    migrateObject(state.storage, SCHEMA);
  }

  spaces(): string[] {
    const rows = this.#sql.exec<{ name: string }>('SELECT name FROM spaces ORDER BY name');
    return rows.toArray().map(({ name }) => name);
  }

  addSpace(name: string): void {
    this.#sql.exec('INSERT OR IGNORE INTO spaces VALUES (?)', name);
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

  async add(hash: string, token: TokenRecord): Promise<void> {
    const { id, space, person, role, projects, label, parent, createdAt, expiresAt } = token;
    if (this.tokensOf(space, person).length >= LIMITS.tokensPerPerson) {
      throw new SheafError(
        'rate_limited',
        `${person} is at the limit of ${LIMITS.tokensPerPerson} tokens. Revoke some with \`sheaf token revoke\`.`,
      );
    }
    this.addSpace(space);
    this.#sql.exec(
      'INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[hash, id, space, person, role, JSON.stringify(projects), label, parent, createdAt, expiresAt],
    );
    if (expiresAt) await this.#jobs.schedule('sweep', null, expiresAt);
  }

  /** Ends a token and all that were made with it. */
  async revoke(id: string): Promise<void> {
    this.#sql.exec(REVOKE_WITH_OFFSPRING, id);
    await this.#jobs.schedule('sweep', null);
  }

  /** Notes where a token holds a link, which no request will check again. Says whether the token stands. */
  noteLink(token: string, project: string): boolean {
    const [holder] = this.#live('AND id = ?', token);
    if (!holder) return false;
    this.#sql.exec(
      'INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?)',
      token,
      holder.space,
      holder.person,
      project,
    );
    return true;
  }

  oauthRange(first: string, last: string, limit: number): OAuthEntry[] {
    return this.#oauth.range(first, last, limit);
  }

  async oauthPut(entry: OAuthEntry): Promise<void> {
    this.#oauth.put(entry);
    await this.#jobs.schedule('sweep', null, Date.now() + PURGE_MS);
  }

  /** Reads and deletes in one step, so that of two requests only one gets the entry. */
  oauthTake(key: string): OAuthEntry | undefined {
    const [entry] = this.#oauth.range(key, key, 1);
    this.#oauth.delete(key);
    return entry;
  }

  oauthDelete(key: string): void {
    this.#oauth.delete(key);
  }

  override alarm(): Promise<void> {
    return this.#jobs.runDue();
  }

  /** Drops what has expired, and closes the links of tokens that are gone. Returns when the next token expires. */
  async #sweep(): Promise<number | null> {
    this.#sql.exec('DELETE FROM tokens WHERE expires_at <= ?', Date.now());
    this.#oauth.purge();
    await this.#closeOrphanedLinks();
    return this.#sql.exec<{ next: number | null }>('SELECT min(expires_at) AS next FROM tokens').one().next;
  }

  async #closeOrphanedLinks(): Promise<void> {
    const orphans = this.#sql.exec<LinkRow>('SELECT * FROM links WHERE token NOT IN (SELECT id FROM tokens)');
    for (const { token, space, person, project } of orphans.toArray()) {
      // The person's links under other tokens close too, and reconnect by themselves.
      await codebaseObject(this.env, space, project).closeLinksOf(person);
      this.#sql.exec('DELETE FROM links WHERE token = ? AND project = ?', token, project);
    }
  }

  #live(clause: string, ...values: string[]): TokenRecord[] {
    return this.#sql
      .exec<Row>(`${LIVE_TOKENS} ${clause}`, Date.now(), ...values)
      .toArray()
      .map((row) => ({ ...row, projects: JSON.parse(row.projects) }));
  }
}
