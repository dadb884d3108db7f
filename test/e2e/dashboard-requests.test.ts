import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeRepo } from '../support/folders';
import { installation } from '../support/sheaf';

// What the dashboard accepts and refuses, which takes no browser to see.

const repo = makeRepo('--- money/price.ts\nexport function netPrice(cents: number) { return cents }');
const sheaf = installation();
beforeAll(() => sheaf.up(repo));
afterAll(() => sheaf.stop());

const link = async () => (await sheaf.json(['open'], { cwd: repo })).url;

test('without a token there is only the sign-in page, and a link works once', async () => {
  expect((await fetch(`${sheaf.url}/dashboard/memory`)).status).toBe(401);
  const url = await link();
  expect((await fetch(url, { redirect: 'manual' })).headers.get('set-cookie')).toMatch(/HttpOnly/);
  expect((await fetch(url, { redirect: 'manual' })).status).toBe(401);
});

test('of many uses of a link at once one signs in, and signing out ends its token', async () => {
  const url = await link();
  const answers = await Promise.all(Array.from({ length: 8 }, () => fetch(url, { redirect: 'manual' })));
  const cookies = answers.flatMap(({ headers }) => headers.get('set-cookie')?.split(';')[0] ?? []);
  expect(cookies).toHaveLength(1);
  const headers = { cookie: cookies[0], origin: sheaf.url };
  expect((await fetch(sheaf.url, { headers })).status).toBe(200);
  await fetch(`${sheaf.url}/dashboard/leave`, { method: 'POST', headers, redirect: 'manual' });
  expect((await fetch(sheaf.url, { headers })).status).toBe(401);
});

test('a form from another origin is refused, and a reader cannot forget', async () => {
  const forget = (token, origin) =>
    sheaf.fetch('/dashboard/forget?id=123456789', {
      body: '',
      headers: { origin, authorization: `Bearer ${token}` },
    });
  expect((await forget(sheaf.token(), 'http://127.0.0.1:1')).status).toBe(403);
  const { token } = await sheaf.json(['token', 'create', 'rita', '--read-only']);
  expect((await forget(token, sheaf.url)).status).toBe(403);
});

test('a cookie alone changes no token, and signing in leads to no other site', async () => {
  const entered = await fetch(await link(), { redirect: 'manual' });
  const headers = { cookie: entered.headers.get('set-cookie').split(';')[0], origin: sheaf.url };
  const post = (path, body) => fetch(sheaf.url + path, { method: 'POST', headers, body, redirect: 'manual' });
  const form = 'person=eve&role=admin&days=7&key=';
  expect((await post('/dashboard/token', `${form}guess`)).status).toBe(403);
  expect(
    (await post('/dashboard/token', form + entered.headers.get('location').split('#key=')[1])).status,
  ).toBe(200);
  for (const next of ['//example.invalid/', '/.//example.invalid', 'http://[', '/api/tokens']) {
    const answer = await post(`/dashboard/enter?${new URLSearchParams({ next })}`, `token=${sheaf.token()}`);
    expect(answer.headers.get('location')).toMatch(/^\/#key=/);
  }
});

test.each([
  ['/nowhere', 404, 'no page at this address'],
  ['/dashboard/nowhere', 404, 'no page at this address'],
  ['/dashboard/memory?project=typo', 404, 'no project called “typo”'],
  ['/dashboard/session?id=never', 404, 'no such session'],
  ['/dashboard/record?id=..', 404, 'no such memory'],
  ['/dashboard/symbol?target=money/price.ts%23gone', 404, 'moved or renamed'],
  ['/dashboard/memory?kind=poem', 400, 'a kind of memory that does not exist'],
  ['/dashboard/correct?id=1', 400, 'A correction needs some text', 'text=+'],
  ['/dashboard/token', 400, 'needs the name', 'person=&role=member&days=7'],
])('%s gets a page that says what is wrong', async (path, status, words, body = undefined) => {
  const response = await sheaf.fetch(path, { body, headers: { accept: 'text/html', origin: sheaf.url } });
  expect([response.status, response.headers.get('content-type')]).toEqual([
    status,
    'text/html; charset=UTF-8',
  ]);
  expect(await response.text()).toContain(words);
});

test('an answer nested thousands deep is still shown', async () => {
  const answers = [250, 2800].map((depth) => ({
    role: 'assistant',
    content: `${'> - '.repeat(depth)}deep ${depth}`,
  }));
  const body = answers.map((turn) => JSON.stringify(turn)).join('\n');
  await sheaf.fetch('/api/projects/zz-nested/transcripts', { body, headers: { 'x-sheaf-session': 'deep' } });
  expect(await (await sheaf.fetch('/dashboard/session?project=zz-nested&id=deep')).text()).toMatch(
    /deep 250[\s\S]*deep 2800/,
  );
});
