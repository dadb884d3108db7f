import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { embeddedPostgres } from '../../../cli/local/database/embedded';
import { findCompanions, findFilesChangedFor } from '../../../worker/memory/commits/files';
import { searchCommits } from '../../../worker/memory/commits/search';
import { storeCommits } from '../../../worker/memory/commits/store';
import { bindingsFor } from '../../support/database';
import { scratchFolder } from '../../support/folders';

const postgres = embeddedPostgres(join(scratchFolder(), 'postgres'));
const env = bindingsFor(postgres);
const reach = { env, space: 'default', person: 'ada', project: 'shop' };

const everything = ['tax.ts', 'mail.ts', ...Array.from({ length: 30 }, (_, at) => `${at}.ts`)];
const HISTORY: [string, string[]][] = [
  ['Round the invoice total', ['tax.ts', 'schema.sql']],
  ['Show the invoice total in euros', ['tax.ts', 'schema.sql', 'page.ts']],
  ['Exempt books', ['tax.ts', 'mail.ts']],
  ['Reformat, the invoice total too', everything],
  ['Queue the newsletter', ['mail.ts']],
];

beforeAll(() =>
  storeCommits(
    reach,
    HISTORY.map(([message, files], at) => ({
      hash: String(at).repeat(40),
      author: 'Test',
      authoredAt: at,
      committedAt: at,
      message,
      files,
      changed: files.length,
    })),
  ),
);
afterAll(() => postgres.close());

test('a text gives the files of the commits that match it, sweeps aside', async () => {
  const files = await findFilesChangedFor(reach, 'the invoice total is wrong');
  expect([...files.keys()]).toEqual(['tax.ts', 'schema.sql', 'page.ts']);
  expect(await findFilesChangedFor(reach, 'zebrafish')).toEqual(new Map());
});

test('a file gives those that changed with it more than once, sweeps aside', async () => {
  expect(await findCompanions(reach, ['tax.ts', 'new.ts'])).toEqual([
    { path: 'tax.ts', companion: 'schema.sql', together: 2, changes: 3 },
  ]);
});

test("an app's end user finds no commit", async () => {
  expect(await searchCommits(reach, 'newsletter')).toHaveLength(1);
  expect(await searchCommits({ ...reach, user: 'customer-7' }, 'newsletter')).toEqual([]);
});
