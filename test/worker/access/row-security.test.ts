import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { column } from '../../../cli/local/database/dump';
import { embeddedPostgres } from '../../../cli/local/database/embedded';
import { KEEP_PLAN } from '../../../worker/core/kept-plans';
import { addDocument, listDocuments } from '../../../worker/memory/documents/documents';
import { listMemories } from '../../../worker/memory/store/read';
import { deleteProjectMemory, storeMemories } from '../../../worker/memory/store/write';
import { importMemory } from '../../../worker/memory/transfer';
import { inProject } from '../../../worker/platform/postgres';
import { bindingsFor } from '../../support/database';
import { scratchFolder } from '../../support/folders';

const postgres = embeddedPostgres(join(scratchFolder(), 'postgres'));
let filtersRemoved = 0;

/** The Worker's own code, on a database that takes `space = $1` out of every query if told to. */
function reach(space, { person = 'ada', unfiltered = false } = {}) {
  const removeFilter = () => {
    filtersRemoved += 1;
    return 'true';
  };
  const env = bindingsFor(postgres, (body) =>
    unfiltered ? body.replace(/(\w+\.)?space = \$1/g, removeFilter) : body,
  );
  return { env, space, person, project: 'shop' };
}

const tables = () =>
  column(
    postgres,
    `SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'sheaf_migrations'`,
  );

beforeAll(async () => {
  const saidAt = new Date().toISOString();
  for (const space of ['red', 'blue']) {
    await importMemory(reach(space), [
      {
        type: 'memory',
        id: '1'.repeat(32),
        kind: 'note',
        author: 'ada',
        text: `A ${space} note.`,
        saidAt,
        ties: [],
      },
      {
        type: 'memory',
        id: '2'.repeat(32),
        kind: 'passage',
        author: 'ada',
        text: `A ${space} word.`,
        saidAt,
        ties: [],
      },
      { type: 'tombstone', id: '3'.repeat(32), author: 'ada' },
    ]);
    await addDocument(reach(space), { name: `${space}.md`, text: `A ${space} guide.` });
  }
});
afterAll(() => postgres.close());

test('every table shows one space alone to a query with no filter at all', async () => {
  expect(await tables()).not.toEqual([]);
  for (const table of await tables()) {
    const query = `SELECT DISTINCT space FROM ${table} ORDER BY space`;
    expect(await column(postgres, query), table).toEqual(['blue', 'red']);
    expect(await inProject({ ...reach('red'), everyone: true }, [query]), table).toEqual([{ space: 'red' }]);
  }
});

test("a row can't be written to another space, and the role can't bypass the wall", async () => {
  const insert = `INSERT INTO tombstones (space, project, author, id) VALUES ('blue', 'shop', 'ada', 'x')`;
  await expect(inProject(reach('red'), [insert])).rejects.toThrow(/row-level security/);
  const role = 'SELECT rolsuper, rolbypassrls FROM pg_roles WHERE rolname = current_user';
  expect(await inProject(reach('red'), [role])).toEqual([{ rolsuper: false, rolbypassrls: false }]);
});

test("with the application's filter taken out, reads and deletes stay in their space", async () => {
  const red = reach('red', { person: 'bob', unfiltered: true });
  expect((await listMemories(red)).map(({ text }) => text).sort()).toEqual(['A red guide.', 'A red note.']);
  expect((await listDocuments(red)).map(({ name }) => name)).toEqual(['red.md']);
  await deleteProjectMemory(red);
  expect(filtersRemoved).toBeGreaterThan(5);
  for (const table of await tables()) {
    expect(await column(postgres, `SELECT DISTINCT space FROM ${table}`), table).toEqual(['blue']);
  }
});

test("a query with no filter shows an end user nobody else's words, and nobody theirs", async () => {
  const ann = { ...reach('green'), user: 'ann' };
  const saidAt = new Date().toISOString();
  await storeMemories(ann, [{ id: '4'.repeat(32), kind: 'note', text: 'Quince.', saidAt }]);
  await storeMemories(reach('green'), [{ id: '5'.repeat(32), kind: 'passage', text: 'Medlar.', saidAt }]);
  await addDocument(ann, { name: 'quince.md', text: 'Quince.' });
  const words = 'SELECT text FROM memories UNION SELECT text FROM documents UNION SELECT term FROM postings';
  const seenBy = async (who) =>
    JSON.stringify(await inProject({ ...who, shared: ['passage', 'summary'] }, [words]));
  expect(await seenBy(ann)).toMatch(/quince/i);
  expect(await seenBy(ann)).not.toMatch(/medlar/i);
  for (const other of [reach('green'), { ...ann, user: 'bo' }, { ...ann, person: 'bob' }]) {
    expect(await seenBy(other)).not.toMatch(/quinc/i);
  }
});

test('a database URL that cannot be read is not quoted in the error', async () => {
  const red = reach('red');
  red.env.SHEAF_DB_URL = 'postgresql://ada:hunter#two@database.invalid/c';
  const { message } = await listMemories(red).catch((error) => error);
  expect(message).toContain('Check SHEAF_DB_URL');
  expect(message).not.toContain('hunter');
});

test('the role has a password, as Neon has required, and cannot log in with it', async () => {
  const query = `SELECT rolname FROM pg_authid WHERE rolpassword IS NOT NULL AND NOT (rolcanlogin OR rolbypassrls)`;
  expect(await column(postgres, query)).toEqual(['sheaf_worker']);
});

test('a plan that is kept holds for each space, and outlasts a transaction that failed', async () => {
  const notes = [`${KEEP_PLAN} SELECT DISTINCT space FROM memories`];
  await expect(inProject(reach('red'), notes, ['SELECT 1 / 0'])).rejects.toThrow('division by zero');
  await importMemory(reach('green'), [
    {
      type: 'memory',
      id: '9'.repeat(32),
      kind: 'note',
      author: 'ada',
      text: 'Green.',
      ties: [],
      saidAt: new Date().toISOString(),
    },
  ]);
  // Postgres keeps a plan from its sixth use.
  for (let use = 0; use < 8; use++) {
    expect(await inProject(reach('green'), notes)).toEqual([{ space: 'green' }]);
    expect(await inProject(reach('empty'), notes)).toEqual([]);
  }
  const kept = await column(
    postgres,
    "SELECT generic_plans FROM pg_prepared_statements WHERE statement LIKE '%DISTINCT space%'",
  );
  expect(Number(kept[0])).toBeGreaterThan(0);
});
