import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { column } from '../../../cli/local/database/dump';
import { embeddedPostgres } from '../../../cli/local/database/embedded';
import { MemoryRecord } from '../../../worker/core/transfer';
import { moveMemory } from '../../../worker/memory/merge';
import { exportMemory, importMemory } from '../../../worker/memory/transfer';
import { bindingsFor } from '../../support/database';
import { scratchFolder } from '../../support/folders';

const postgres = embeddedPostgres(join(scratchFolder(), 'postgres'));
afterAll(() => postgres.close());

const env = bindingsFor(postgres);
const reach = (project) => ({ env, space: 'red', person: 'owner', project, everyone: true });
const idOf = (number) => number.toString(16).padStart(32, '0');
const AT = '2026-01-02T03:04:05.678Z';

/** Every field of every record differs from its column's default. */
const RECORDS = [
  { type: 'tombstone', id: idOf(1), author: 'ada', forgottenAt: AT },
  { type: 'document', name: 'guide.md', text: 'A week.', author: 'ada', endUser: 'u1', addedAt: AT },
  {
    type: 'memory',
    id: idOf(2),
    kind: 'passage',
    text: 'Of walruses.',
    author: 'ada',
    endUser: 'u1',
    speaker: 'user',
    session: 'first',
    document: 'quoted.md',
    position: 7,
    branch: 'main',
    saidAt: AT,
    pinned: true,
    supersededBy: idOf(3),
    sources: [idOf(4)],
    files: ['pay.ts'],
    ties: [{ path: 'pay.ts' }],
    details: { line: 3 },
    changes: [{ action: 'pinned', by: 'ada', at: AT }],
  },
];
const TYPES = { tombstones: 'tombstone', documents: 'document', memories: 'memory' };
const MADE_AGAIN = {
  tables: ['postings', 'term_counts'],
  columns:
    'space project serial short_id tokens terms length embedding sketch embedding_model hash shelf'.split(
      ' ',
    ),
};

const tables = () =>
  column(
    postgres,
    `SELECT table_name FROM information_schema.columns WHERE table_schema = 'public' AND column_name = 'project' ORDER BY 1`,
  );

async function rowsOf(project) {
  const rows = {};
  for (const table of await tables()) {
    const query = `SELECT to_jsonb(stored) - '{project,serial,memory}'::text[] FROM ${table} AS stored WHERE project = $1 ORDER BY 1`;
    rows[table] = await column(postgres, query, project);
  }
  return rows;
}

// A migration that adds a table or a column fails this until the export carries it, or it is listed as made again.
test('an export and an import carry every column of every table', async () => {
  await importMemory(
    reach('whole'),
    RECORDS.map((record) => MemoryRecord.parse(record)),
  );
  const exported = [];
  for (
    let page = await exportMemory(reach('whole'));
    page.next;
    page = await exportMemory(reach('whole'), page.next)
  ) {
    exported.push(...page.records);
  }
  expect(exported).toEqual(RECORDS);

  expect(await tables()).toEqual([...Object.keys(TYPES), ...MADE_AGAIN.tables].sort());
  for (const [table, type] of Object.entries(TYPES)) {
    const query = `SELECT column_name FROM information_schema.columns WHERE table_schema = 'public' AND table_name = $1`;
    const fields = (await column(postgres, query, table))
      .filter((name) => !MADE_AGAIN.columns.includes(name))
      .map((name) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase()));
    expect(Object.keys(exported.find((record) => record.type === type)).sort()).toEqual(
      [...fields, 'type'].sort(),
    );
  }
});

test('a merge of several requests carries every row, with a column and a table that it has never heard of', async () => {
  const passages = Array.from({ length: 5200 }, (_, at) => ({
    type: 'memory',
    id: idOf(100 + at),
    kind: 'passage',
    text: `word${at % 50}`,
    author: `person${at % 3}`,
    position: at,
    saidAt: AT,
  }));
  await importMemory(reach('from'), [...RECORDS, ...passages]);
  const later = [
    'ALTER TABLE memories ADD mood text',
    `UPDATE memories SET mood = 'calm', embedding = '[1,2]', embedding_model = 'tiny' WHERE project = 'from'`,
    'CREATE TABLE votes (space text, project text, score integer)',
    'ALTER TABLE votes ENABLE ROW LEVEL SECURITY',
    'CREATE POLICY visible ON votes USING (true)',
    'GRANT ALL ON votes TO sheaf_worker',
    `INSERT INTO votes VALUES ('red', 'from', 5)`,
  ];
  await postgres.transaction(later.map((query) => ({ query, params: [] })));
  const before = await rowsOf('from');

  expect([await moveMemory(reach('from'), 'into'), await moveMemory(reach('from'), 'into')]).toEqual([
    false,
    true,
  ]);
  expect(await rowsOf('into')).toEqual(before);
  expect(Object.values(await rowsOf('from')).flat()).toEqual([]);
});
