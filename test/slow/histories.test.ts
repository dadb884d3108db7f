import { afterAll, beforeAll, test } from 'vitest';
import { scratchFolder } from '../support/folders';
import { checkHistories } from '../support/histories';
import { installation } from '../support/sheaf';

const sheaf = installation();

beforeAll(() => sheaf.up(scratchFolder()));
afterAll(() => sheaf.stop());

test('a linked checkout equals a fresh build after any history', () =>
  checkHistories(sheaf, 'link', { seed: 11, numRuns: 8, bursts: 16 }));

test('a checkout that is synced by command equals a fresh build after any history', () =>
  checkHistories(sheaf, 'sync', { seed: 12, numRuns: 4, bursts: 12 }));
