import { expect, test } from 'vitest';
import { backupsToKeep } from '../../../cli/local/database/backups';

test('the latest three are kept, the last of each of seven days, and the last from before a migration', () => {
  const migration = '2026-01-01T09-00-00-000Z-before-migration.jsonl.gz';
  const at = (day, hour) => `2026-03-${day}T${hour}-00-00-000Z.jsonl.gz`;
  const days = [10, 11, 12, 13, 14, 15, 16, 20];
  const names = [migration, ...days.flatMap((day) => [10, 11, 12, 13].map((hour) => at(day, hour)))];
  expect(backupsToKeep(names.reverse())).toEqual(
    new Set([migration, ...days.slice(1).map((day) => at(day, 13)), at(20, 11), at(20, 12)]),
  );
});
