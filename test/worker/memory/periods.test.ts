import { expect, test } from 'vitest';
import { periodsIn } from '../../../worker/memory/search/periods';

const WEDNESDAY = Date.parse('2026-03-11T15:00:00Z');
const dayOf = (time) => new Date(time).toISOString().slice(0, 10);

test.each([
  ['on 2025-02-28', '2025-02-28 2025-03-01'],
  ['the 3rd of May, 2024', '2024-05-03 2024-05-04'],
  ['Sept. 9, 2025', '2025-09-09 2025-09-10'],
  ['December 2025', '2025-12-01 2026-01-01'],
  ['during 2024', '2024-01-01 2025-01-01'],
  ['in January', '2026-01-01 2026-02-01'],
  ['yesterday', '2026-03-10 2026-03-11'],
  ['three days ago', '2026-03-08 2026-03-09'],
  ['last week', '2026-02-25 2026-03-11'],
  ['on Monday', '2026-03-09 2026-03-10'],
  ['we may need port 2024, or 3 markers', undefined],
])('%s', (query, expected) => {
  const [first] = periodsIn(query, WEDNESDAY).periods;
  expect(first && `${dayOf(first.from)} ${dayOf(first.to)}`).toBe(expected);
});
