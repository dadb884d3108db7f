import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../support/folders';
import { installation } from '../support/sheaf';

const sheaf = installation();
beforeAll(() => sheaf.up(scratchFolder()));
afterAll(() => sheaf.stop());

function expectOneMessage({ status, stderr }, pattern) {
  expect(stderr).toMatch(pattern);
  expect(stderr.trim().split('\n')).toHaveLength(1);
  expect(status).toBe(1);
}

test.each(['serve', 'up'])('%s on a busy port names the setting to change', async (command) => {
  const other = installation({ SHEAF_PORT: new URL(sheaf.url).port });
  expectOneMessage(await other.run([command], { cwd: scratchFolder() }), /Port \d+ is in use.*SHEAF_PORT/);
});

test('a second server on the same data is refused', async () => {
  expectOneMessage(await sheaf.run(['serve']), /already running.*run `(sheaf|node .*main\.js'?) stop`/);
});

test('a wrong token is refused', async () => {
  expectOneMessage(
    await sheaf.run(['context', 'x'], { env: { SHEAF_TOKEN: 'wrong' } }),
    /token.*Check SHEAF_TOKEN/,
  );
});

test('an unreachable server is named', async () => {
  const result = await sheaf.run(['sync', scratchFolder()], {
    env: { SHEAF_URL: 'http://127.0.0.1:1', SHEAF_TOKEN: 'any' },
  });
  expectOneMessage(result, /Can't reach .*127\.0\.0\.1:1.*SHEAF_URL/);
});

test('an empty folder says what to do', async () => {
  expect(await sheaf.text(['sync', scratchFolder()])).toMatch(/no files.*sheaf up DIR/);
});

test('a home folder is synced only for someone who names it', async () => {
  const { status, stderr } = await sheaf.run(['sync']);
  expect([status, stderr]).toEqual([1, expect.stringContaining('holds more than a project')]);
  expect((await sheaf.run(['sync', '.'])).status).toBe(0);
});

test('a query that reads no code takes --no-sync too', async () => {
  expect((await sheaf.run(['stats', '--no-sync'])).status).toBe(0);
});

test('wrong usage exits with 2', async () => {
  expect((await sheaf.run(['graph', 'cousins', 'x'])).status).toBe(2);
});

test.each(['/mcp', '/api/projects/p/tools/search', '/api/projects/p/transcripts', '/v1/messages'])(
  '%s needs a token, and explains a malformed body',
  async (path) => {
    expect((await fetch(sheaf.url + path, { method: 'POST' })).status).toBe(401);
    const response = await sheaf.fetch(path, { body: '{"oops', headers: { 'x-sheaf-token': sheaf.token() } });
    expect(response.status).toBe(400);
    expect((await response.json()).error.message).toMatch(/not valid JSON|known format/);
  },
);

test('/healthz needs no token', async () => {
  expect((await fetch(`${sheaf.url}/healthz`)).status).toBe(200);
});
