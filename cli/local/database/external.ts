import pg from 'pg';
import type { Postgres, QueryResult } from './postgres';

const AS_TEXT = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;

// A dropped connection fails its query. Without a listener it would also end the process.
const ignore = (): void => {};

/** Any Postgres with pgvector, over its own protocol. */
export function externalPostgres(connectionString: string): Postgres {
  const pool = new pg.Pool({ connectionString, connectionTimeoutMillis: 10_000, types: AS_TEXT });
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  return {
    async transaction(queries) {
      const client = await pool.connect();
      try {
        const results: QueryResult[] = [];
        await client.query('BEGIN');
        for (const { query, params } of queries) {
          const { fields, rows, rowCount } = await client.query({
            text: query,
            values: params,
            rowMode: 'array',
          });
          results.push({ fields, rows, rowCount: rowCount ?? 0 });
        }
        await client.query('COMMIT');
        client.release();
        return results;
      } catch (error) {
        // Closing the connection rolls back, and works when the server is gone too.
        client.release(true);
        throw error;
      }
    },
    close: () => pool.end(),
  };
}
