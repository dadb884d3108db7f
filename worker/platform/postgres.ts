import { neon, neonConfig } from '@neondatabase/serverless';
import { asSheafError, messageOf, SheafError, STORE_FAULT } from '../core/errors';
import type { Identity } from '../core/identity';
import { KEEP_PLAN } from '../core/kept-plans';
import type { MemoryKind } from '../core/memory';
import type { Env } from './env';
import { migrate } from './migrations';

/** In its text, $1 is the space, $2 the project and $3 the person. Its own parameters start at $4. */
export type Statement = [text: string, ...params: unknown[]];

/** An identity with the means to read and write its project's memory. */
export interface Reach extends Identity {
  env: Env;
  /** The kinds of teammates' words that the project shares. They open nothing to an end user, and nothing of one. */
  shared?: MemoryKind[];
  /** Reaches every row of the space, end users' too. Nothing read this way may be shown to the caller. */
  everyone?: boolean;
  /** May change what others have pinned, and forget what others have written. */
  isAdmin?: boolean;
}

/** The reach's end user in a statement, or the empty string. */
export const END_USER = `current_setting('sheaf.user')`;

/** The SQLSTATE of the function `refuse`. */
const REFUSED = 'SH409';

// A flag, not a promise: one request may not wait on another's I/O.
let migrated = false;

// JIT compilation takes longer than any of these queries. An index scan for near vectors goes on until
// it has enough rows of this project.
const ENTER = `${KEEP_PLAN}
  SELECT set_config('role', 'sheaf_worker', true), set_config('sheaf.space', $1, true),
    set_config('sheaf.person', $2, true), set_config('sheaf.everyone', $3, true),
    set_config('sheaf.user', $4, true), set_config('sheaf.shared', $5, true),
    set_config('jit', 'off', true), set_config('hnsw.iterative_scan', 'relaxed_order', true)`;

// Writers to a project take turns, so positions are unique and term counts cannot deadlock.
const LOCK: Statement = ['SELECT pg_advisory_xact_lock(hashtext($1), hashtext($2))'];

/** Postgres refuses a parameter whose type it can't tell, so every statement names the first three. */
function withReach(text: string): string {
  const reach = 'WITH RECURSIVE reach AS (SELECT $1::text, $2::text, $3::text)';
  return /^\s*WITH\s/.test(text) ? text.replace('WITH', () => `${reach},`) : `${reach} ${text}`;
}

/** Like `inProject`, for statements that change memory. */
export function changeProject<Row>(reach: Reach, ...statements: Statement[]): Promise<Row[]> {
  return inProject<Row>(reach, LOCK, ...statements);
}

/**
 * Runs statements in one transaction, under the role that row-level security confines to the space, the
 * person and the end user, and returns the rows of the last. It is the Worker's only way to Postgres.
 */
export async function inProject<Row>(reach: Reach, ...statements: Statement[]): Promise<Row[]> {
  const { env, space, project, person, user = '', shared = [], everyone = false } = reach;
  if (!env.SHEAF_DB_URL) {
    throw new SheafError(
      'unavailable',
      'The secret SHEAF_DB_URL is not set. Set it with `wrangler secret put SHEAF_DB_URL`.',
    );
  }
  neonConfig.fetchFunction = env.DATABASE?.fetch.bind(env.DATABASE);
  try {
    const sql = neon(env.SHEAF_DB_URL);
    if (!migrated) await migrate(sql);
    migrated = true;
    const results = await sql.transaction([
      sql.query(ENTER, [space, person, String(everyone), user, shared.join()]),
      ...statements.map(([text, ...params]) =>
        sql.query(withReach(text), [space, project, person, ...params]),
      ),
    ]);
    return results.at(-1) as Row[];
  } catch (error) {
    const { code } = error as { code?: string };
    if (code === REFUSED) throw new SheafError('conflict', messageOf(error));
    if (code === STORE_FAULT) throw new SheafError('unavailable', messageOf(error));
    // The driver quotes a URL that it can't read, password and all, and any reader may see this error.
    const cause = messageOf(error).replaceAll(env.SHEAF_DB_URL, '[redacted]');
    throw (
      asSheafError(error) ??
      new SheafError(
        'unavailable',
        `The memory database failed (${cause}). Check SHEAF_DB_URL, then try again.`,
      )
    );
  }
}
