import { beforeEach, expect, test, vi } from 'vitest';
import { destinationOf } from '../../cli/capture/spool';
import { saveLogin } from '../../cli/home/logins';
import { namedServer, tokenInEnvironment } from '../../cli/servers';
import { scratchFolder } from '../support/folders';

const [WORK, HOBBY] = ['https://work.example', 'https://hobby.example'];

beforeEach(() => {
  vi.stubEnv('SHEAF_HOME', scratchFolder());
  vi.stubEnv('SHEAF_URL', `${WORK}/mcp`);
  vi.stubEnv('SHEAF_TOKEN', 'for-work');
});

test('the token beside SHEAF_URL is not offered to another server, or made its owner', async () => {
  expect(await tokenInEnvironment(WORK)).toBe('for-work');
  expect(await tokenInEnvironment(HOBBY)).toBeUndefined();
});

test('a server that the library names gets its own token', async () => {
  await expect(namedServer(HOBBY)).rejects.toThrow(`no token for ${HOBBY}`);
  saveLogin(HOBBY, 'for-hobby');
  expect(await namedServer(HOBBY)).toEqual({ url: HOBBY, token: 'for-hobby' });
  expect(await namedServer(WORK)).toEqual({ url: WORK, token: 'for-work' });
});

test('captures wait under one name for a server, however SHEAF_URL spells it', () => {
  expect(destinationOf(scratchFolder())).toBe(WORK);
});
