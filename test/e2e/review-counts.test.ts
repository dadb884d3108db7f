import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeRepo } from '../support/folders';
import { installation } from '../support/sheaf';

const sheaf = installation();
const repo = makeRepo(`
  --- fares.py
  def base_fare(zone):
      return zone * 2
  --- kiosk.py
  from fares import (
      base_fare,
  )
  def price(zone):
      return base_fare(zone)
  --- tests/test_kiosk.py
  from kiosk import price
  def test_price():
      assert price(1)
  --- tests/test_fares.py
  from fares import base_fare
  def test_fare():
      assert base_fare(1)
  --- report.sh
  python -c 'import fares; fares.base_fare(1)'
`);
let text;

beforeAll(async () => {
  const { project } = await sheaf.up(repo);
  writeFileSync(join(repo, 'fares.py'), 'def first_fare(zone):\n    return zone * 2\n');
  text = await sheaf.tool(project, 'review', {});
});
afterAll(() => sheaf.stop());

test("the headline's counts are those of the lists, which hold each broken import once", () => {
  expect(text).toContain('Risk high: 4 uses of removed code; 1 line left behind as text.');
  expect(text).toContain('Left behind (4):\nkiosk.py:1 still imports base_fare\nkiosk.py:5 price still uses');
  expect(text).toContain('Left behind as text, not resolved (1):\nreport.sh:1');
});

test('the tests that reached a function under its old name are to be run', () => {
  expect(text).toContain('Tests to run (2):\ntests/test_fares.py direct\ntests/test_kiosk.py indirect');
});
