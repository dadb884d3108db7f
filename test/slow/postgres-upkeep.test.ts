import { join } from 'node:path';
import { expect, test } from 'vitest';
import { embeddedPostgres } from '../../cli/local/database/embedded';
import { scratchFolder } from '../support/folders';

test('the embedded database analyses its tables and trims its log by itself', async () => {
  const postgres = embeddedPostgres(join(scratchFolder(), 'postgres'));
  const ask = async (query) => Number((await postgres.transaction([{ query, params: [] }]))[0].rows[0]?.[0]);
  const patience = { timeout: 300_000, interval: 500 };
  try {
    await ask(`CREATE TABLE filler AS SELECT repeat('x', 1500) AS text FROM generate_series(1, 80000)`);
    await expect
      .poll(() => ask(`SELECT count(*) FROM pg_stats WHERE tablename = 'filler'`), patience)
      .toBe(1);
    await expect
      .poll(() => ask('SELECT sum(size) / 1048576 FROM pg_ls_waldir()'), patience)
      .toBeLessThanOrEqual(80);
  } finally {
    await postgres.close();
  }
});
