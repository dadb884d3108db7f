import { expect, test } from 'vitest';
import { isOlder } from '../../cli/home/build';

const build = (version, builtAt = 1, script = '/a') => ({ version, builtAt, script });

test.each([
  [build('0.9.0'), build('0.10.0')],
  [build('1.0.0-rc.2'), build('1.0.0-rc.10')],
  [build('1.0.0-rc.1'), build('1.0.0')],
  [build('1.0.0', 1), build('1.0.0', 2)],
  [build('1.0.0', 2), build('1.0.1', 1)],
])('%j is older than %j, and not the other way round', (earlier, later) => {
  expect([isOlder(earlier, later), isOlder(later, earlier)]).toEqual([true, false]);
});

test('two copies of one version leave each other alone', () => {
  const [one, other] = [build('1.0.0', 1, '/a'), build('1.0.0', 2, '/b')];
  expect([isOlder(one, other), isOlder(other, one)]).toEqual([false, false]);
});
