import { existsSync, writeFileSync } from 'node:fs';
import { beforeEach, expect, test, vi } from 'vitest';
import { homePath, machineId } from '../../../cli/home/home';
import { saveLogin } from '../../../cli/home/logins';
import { purgeHome } from '../../../cli/local/purge';
import { scratchFolder } from '../../support/folders';

beforeEach(() => void vi.stubEnv('SHEAF_HOME', scratchFolder()));

test.each([
  ['logged in', () => saveLogin('https://team.example', 'secret')],
  ['named a checkout', machineId],
])('a machine that only %s, and never ran a server, is purged', (_, use) => {
  use();
  expect(purgeHome()).toEqual([]);
  expect(existsSync(homePath())).toBe(false);
});

test("a killed writer's draft goes too, and a file that only looks like ours stays", () => {
  machineId();
  for (const name of ['logins.json.4242.k3j9x', 'token.txt']) writeFileSync(homePath(name), 'secret');
  expect(purgeHome()).toEqual(['token.txt']);
});
