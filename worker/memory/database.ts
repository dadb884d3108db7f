import { neon, neonConfig } from '@neondatabase/serverless';
import { asSheafError, messageOf, SheafError } from '../core/errors';
import type { Env } from '../env';
import { migrate } from './migrations';

export type Statement = [text: string, params: unknown[]];

// A flag, not a promise: one request may not wait on another's I/O.
let migrated = false;

/**
 * Runs statements in one transaction, under the role that row-level security confines to `space`, and
 * returns the rows of the last. It is the Worker's only way to Postgres.
 */
export async function inSpace<Row>(
  { env, space }: { env: Env; space: string },
  ...statements: Statement[]
): Promise<Row[]> {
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
      sql.query(`SELECT set_config('role', 'sheaf_worker', true), set_config('sheaf.space', $1, true)`, [
        space,
      ]),
      ...statements.map(([text, params]) => sql.query(text, params)),
    ]);
    return results.at(-1) as Row[];
  } catch (error) {
    throw (
      asSheafError(error) ??
      new SheafError(
        'unavailable',
        `The memory database failed (${messageOf(error)}). Check SHEAF_DB_URL, then try again.`,
      )
    );
  }
}
