import { SheafError } from '../core/errors';
import { LIMITS } from '../core/limits';

export const OAUTH_SCHEMA = `
  CREATE TABLE oauth (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL,
    metadata TEXT,
    expires_at INTEGER NOT NULL
  ) WITHOUT ROWID`;

export type OAuthEntry = { key: string; value: string; metadata: string | null; expiresAt: number };

/** The OAuth provider's clients, grants and token hashes, as keys and values. */
export class OAuthStore {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** The live entries from `first` to `last`, in the order of their keys. */
  range(first: string, last: string, limit: number): OAuthEntry[] {
    return this.#sql
      .exec<OAuthEntry>(
        `SELECT key, value, metadata, expires_at AS expiresAt
         FROM oauth
         WHERE key BETWEEN ? AND ? AND expires_at > ?
         ORDER BY key
         LIMIT ?`,
        ...[first, last, Date.now(), limit],
      )
      .toArray();
  }

  put({ key, value, metadata, expiresAt }: OAuthEntry): void {
    if (key.startsWith('client:') && this.range(key, key, 1).length === 0) this.#makeRoomForClient();
    this.#sql.exec('INSERT OR REPLACE INTO oauth VALUES (?, ?, ?, ?)', key, value, metadata, expiresAt);
  }

  delete(key: string): void {
    this.#sql.exec('DELETE FROM oauth WHERE key = ?', key);
  }

  purge(): void {
    this.#sql.exec('DELETE FROM oauth WHERE expires_at <= ?', Date.now());
  }

  /** Registering takes no token, so it must not be able to fill the disk. */
  #makeRoomForClient(): void {
    const { clients } = this.#sql
      .exec<{ clients: number }>(
        `SELECT count(*) AS clients FROM oauth WHERE key BETWEEN 'client:' AND 'client;' AND expires_at > ?`,
        Date.now(),
      )
      .one();
    if (clients < LIMITS.oauthClients) return;
    throw new SheafError(
      'rate_limited',
      `This server is at its limit of ${LIMITS.oauthClients} OAuth clients. Connect with a bearer token.`,
    );
  }
}
