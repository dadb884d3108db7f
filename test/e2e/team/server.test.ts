import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { deflateSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { LIMITS } from '../../../worker/core/limits';
import { VERSION } from '../../../worker/core/version';
import { scratchFolder } from '../../support/folders';
import { installation } from '../../support/sheaf';

const sheaf = installation();
beforeAll(() => sheaf.up(scratchFolder()));
afterAll(() => sheaf.stop());

const TOOL = '/api/projects/p/tools/save_context';
const refusalOf = async (response) => [response.status, (await response.json()).error.message];
const post = (path, body, headers = {}) =>
  fetch(sheaf.url + path, {
    method: 'POST',
    body,
    duplex: 'half',
    headers: { authorization: `Bearer ${sheaf.token()}`, ...headers },
  });

test('a 413 reaches a client that reads only after it has sent everything', async () => {
  const size = 30 * 1024 * 1024;
  const socket = connect(Number(new URL(sheaf.url).port), '127.0.0.1').pause();
  const head = `POST ${TOOL} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${sheaf.token()}\r\nContent-Length: ${size}\r\n\r\n`;
  await new Promise((resolve, reject) => {
    socket
      .on('error', reject)
      .write(head + 'x'.repeat(size), (error) => (error ? reject(error) : resolve(null)));
  });
  const [answer] = await once(socket.resume(), 'data');
  socket.destroy();
  expect(String(answer)).toMatch(/^HTTP\/1.1 413/);
});

test('a 413 names the limit, with a length, without one, and before any of the body has come', async () => {
  const expected = [413, expect.stringMatching(/limit of 1 MB/)];
  const large = Buffer.alloc(20 * LIMITS.jsonBytes, 'x');
  expect(await refusalOf(await post(TOOL, large))).toEqual(expected);
  expect(await refusalOf(await post(TOOL, new Blob([large]).stream()))).toEqual(expected);

  const headers = { authorization: `Bearer ${sheaf.token()}`, 'content-length': 2 ** 40 };
  const silent = request(sheaf.url + TOOL, { method: 'POST', headers }).on('error', () => {});
  silent.flushHeaders();
  const [response] = await once(silent, 'response');
  expect([response.statusCode, JSON.parse(await text(response)).error.message]).toEqual(expected);
  silent.destroy();
});

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
])('a body in %s is read, and refused when it grows past the limit', async (encoding, compress) => {
  const headers = { 'content-encoding': encoding };
  expect((await post(TOOL, compress(`{"text":"Packed in ${encoding}."}`), headers)).status).toBe(200);
  expect(await refusalOf(await post(TOOL, compress(Buffer.alloc(3 * LIMITS.jsonBytes)), headers))).toEqual([
    413,
    expect.stringMatching(/decompressed.*1 MB/),
  ]);
  expect((await post(TOOL, '{"text":"plain"}', headers)).status).toBe(400);
});

test.each([TOOL, '/mcp'])('JSON that nests too deep is refused at %s', async (path) => {
  const body = `{"text":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
  expect(await refusalOf(await post(path, body))).toEqual([413, expect.stringMatching(/200 levels/)]);
});

test('each side is told which one to upgrade', async () => {
  const ask = (headers) => sheaf.fetch('/api/me', { headers });
  expect((await ask({})).headers.get('x-sheaf-version')).toBe(VERSION);
  expect((await ask({ 'x-sheaf-version': '99.0.0', 'x-sheaf-oldest-server': VERSION })).status).toBe(200);
  expect(await refusalOf(await ask({ 'x-sheaf-version': '0.0.9' }))).toEqual([
    426,
    expect.stringContaining(`Upgrade the CLI to ${VERSION}`),
  ]);
  expect(await refusalOf(await ask({ 'x-sheaf-oldest-server': '99.0.0' }))).toEqual([
    426,
    expect.stringMatching(/needs 99.0.0.*sheaf deploy/),
  ]);
});

test('the log is JSON with request ids, and holds no token, key or prompt', async () => {
  const { token } = await sheaf.json(['token', 'create', '--proxy-only']);
  await sheaf.tool('p', 'save_context', { text: 'the zebra plan' });
  await post(`${TOOL}?q=zebra`, '{"zebra');
  const proxied = await fetch(`${sheaf.url}/k/${token}/v1/messages`, {
    method: 'POST',
    headers: { 'x-api-key': 'sk-ant-zebra' },
    body: JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'about the zebra' }] }),
  });
  const requestId = proxied.headers.get('x-sheaf-request-id');
  const log = () => readFileSync(join(sheaf.home, 'logs/server.log'), 'utf8');
  const lines = () =>
    log()
      .split('\n')
      .filter((line) => line && !line.startsWith('Sheaf is serving'))
      .map((line) => JSON.parse(line));
  await expect
    .poll(lines, { timeout: 20_000 })
    .toContainEqual(expect.objectContaining({ event: 'request', requestId, route: '/k/:token/v1/*' }));
  expect(lines()).toContainEqual(expect.objectContaining({ level: 'error', requestId }));
  for (const secret of ['zebra', token, sheaf.token()]) expect(log()).not.toContain(secret);
});

test("the routes and headers of Cloudflare's development server open nothing", async () => {
  const attempts = [
    ...['explorer', 'handler/scheduled', 'handler/email', 'mf/scheduled', 'platform-proxy'].map((path) => [
      `/cdn-cgi/${path}`,
      {},
    ]),
    ['/cdn-cgi/platform-proxy', { 'mf-op': 'GET', 'mf-op-target': '["Native",1,"Object",false]' }],
    ['/api/projects', { 'mf-original-url': `${sheaf.url}/healthz` }],
    ['/api/projects', { 'mf-route-override': 'sheaf' }],
    ['/api/projects', { 'mf-custom-fetch-service': '0/#DATABASE' }],
  ];
  for (const [path, headers] of attempts) {
    expect([400, 401], path).toContain((await fetch(sheaf.url + path, { headers })).status);
  }
});

/** The ports that one process listens on, from what Linux says of that process alone. */
function portsOf(pid) {
  const sockets = execFileSync('ls', ['-l', `/proc/${pid}/fd`], { encoding: 'utf8' });
  return readFileSync(`/proc/${pid}/net/tcp`, 'utf8')
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === '0A' && sockets.includes(`socket:[${fields[9]}]`))
    .map((fields) => Number.parseInt(fields[1].split(':')[1], 16));
}

test.runIf(process.platform === 'linux')("the server's other ports answer nobody but workerd", async () => {
  const { pid } = (await sheaf.json(['status'])).server;
  const answers = portsOf(pid).map((port) =>
    fetch(`http://127.0.0.1:${port}/`, {
      method: 'POST',
      headers: { 'x-sheaf-service': 'DATABASE' },
      body: '{"query":"SELECT 1","params":[]}',
    }).then(
      ({ status }) => status,
      () => 'dropped',
    ),
  );
  expect((await Promise.all(answers)).sort()).toEqual([403]);
});
