import { beforeEach, expect, test, vi } from 'vitest';
import { findDestination } from '../../cli/capture/spool';
import { saveLogin } from '../../cli/home/logins';
import { findEnvironmentToken, resolveNamedServer } from '../../cli/servers';
import { scratchFolder } from '../support/folders';

const [WORK, HOBBY] = ['https://work.example', 'https://hobby.example'];

beforeEach(() => {
  vi.stubEnv('SHEAF_HOME', scratchFolder());
  vi.stubEnv('SHEAF_URL', `${WORK}/mcp`);
  vi.stubEnv('SHEAF_TOKEN', 'for-work');
});

test('the token beside SHEAF_URL is not offered to another server, or made its owner', async () => {
  expect(await findEnvironmentToken(WORK)).toBe('for-work');
  expect(await findEnvironmentToken(HOBBY)).toBeUndefined();
});

test('a server that the library names gets its own token', async () => {
  await expect(resolveNamedServer(HOBBY)).rejects.toThrow(`no token for ${HOBBY}`);
  saveLogin(HOBBY, 'for-hobby');
  expect(await resolveNamedServer(HOBBY)).toEqual({ url: HOBBY, token: 'for-hobby' });
  expect(await resolveNamedServer(WORK)).toEqual({ url: WORK, token: 'for-work' });
});

test('captures wait under one name for a server, however SHEAF_URL spells it', () => {
  expect(findDestination(scratchFolder())).toBe(WORK);
});
