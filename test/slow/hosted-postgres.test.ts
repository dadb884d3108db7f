import { afterAll, expect, test } from 'vitest';
import { mockEmbedder } from '../support/embedder';
import { patiently, startKillable, wiredDatabase } from '../support/faults';
import { installation } from '../support/sheaf';

const cleanUps = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

test.runIf(process.env.TEST_POSTGRES_URL)(
  'memory works for a user that is no superuser, with pgvector in a schema of its own, as hosts set it up',
  async () => {
    const [database, embedder] = [await wiredDatabase('hosted'), await mockEmbedder()];
    // Roles belong to the cluster, where another test may have made this one first.
    await database.query('CREATE ROLE sheaf_worker').catch(() => {});
    await database.query(`
      CREATE ROLE tenant LOGIN CREATEROLE BYPASSRLS;
      GRANT sheaf_worker TO tenant WITH ADMIN OPTION;
      ALTER DATABASE hosted OWNER TO tenant;
      ALTER ROLE tenant SET search_path = public, extensions;
      CREATE SCHEMA extensions AUTHORIZATION tenant;
      CREATE EXTENSION vector SCHEMA extensions`);
    const sheaf = installation({
      SHEAF_DB_URL: Object.assign(new URL(database.url), { username: 'tenant' }).href,
      SHEAF_EMBEDDING_MODEL: 'openai/mock',
      SHEAF_EMBEDDING_URL: embedder.url,
    });
    cleanUps.push(database.line.close, embedder.close, sheaf.stop);
    await startKillable(sheaf);

    await sheaf.tool('p', 'save_context', { text: 'The automobile.' });
    await expect
      .poll(() => sheaf.tool('p', 'get_project_context', { task: 'car' }), patiently)
      .toContain('automobile');
  },
);
