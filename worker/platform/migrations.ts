import type { NeonQueryFunction } from '@neondatabase/serverless';
import memory from '../../migrations/001_memory.sql';
import commits from '../../migrations/002_commits.sql';
import privacy from '../../migrations/003_privacy.sql';
import unindex from '../../migrations/004_unindex.sql';
import { SheafError } from '../core/errors';

/** Only ever appended to: a file's place in this list is its version. */
const MIGRATIONS: string[] = [memory, commits, privacy, unindex];

const MIGRATION_LOCK = 8317;

// Neon takes one statement per query, so a file travels in a setting and runs inside one DO block.
const APPLY = `
  DO $$
  BEGIN
    CREATE TABLE IF NOT EXISTS sheaf_migrations (
      version integer PRIMARY KEY,
      applied_at timestamptz NOT NULL DEFAULT now()
    );
    IF NOT EXISTS (SELECT FROM sheaf_migrations WHERE version = current_setting('sheaf.version')::integer) THEN
      EXECUTE current_setting('sheaf.migration');
      INSERT INTO sheaf_migrations (version) VALUES (current_setting('sheaf.version')::integer);
    END IF;
  END $$`;

// Neon has refused a role with no password, even one that can't log in. The first file makes the role without
// one unless it exists, so it is made here first, with a password that nobody learns.
const MAKE_ROLE = `
  DO $$
  BEGIN
    EXECUTE format('CREATE ROLE sheaf_worker NOLOGIN NOBYPASSRLS PASSWORD %L', 'Sheaf-' || gen_random_uuid());
  EXCEPTION WHEN duplicate_object OR unique_violation THEN
    NULL;
  END $$`;

async function schemaVersion(sql: NeonQueryFunction<false, false>): Promise<number> {
  const [table] = await sql.query(`SELECT to_regclass('sheaf_migrations') AS name`);
  if (!table?.name) return 0;
  const [latest] = await sql.query('SELECT max(version) AS version FROM sheaf_migrations');
  return latest?.version ?? 0;
}

/** Applies what the database lacks. Each file is atomic, and several Workers may race. */
export async function migrate(sql: NeonQueryFunction<false, false>): Promise<void> {
  const version = await schemaVersion(sql);
  if (version > MIGRATIONS.length) {
    throw new SheafError(
      'unavailable',
      'This database was written by a newer Sheaf. Upgrade the server to open it.',
    );
  }
  if (version === 0) await sql.transaction([sql.query(MAKE_ROLE)]);
  for (const [offset, file] of MIGRATIONS.slice(version).entries()) {
    await sql.transaction([
      sql.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]),
      sql.query(
        `SELECT set_config('sheaf.version', $1, true), length(set_config('sheaf.migration', $2, true))`,
        [String(version + offset + 1), file],
      ),
      sql.query(APPLY),
    ]);
  }
}
