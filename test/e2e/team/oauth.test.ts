import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../../support/folders';
import { installation } from '../../support/sheaf';

const sheaf = installation({ SHEAF_ALLOWED_ORIGINS: 'https://chat.example.com/, Desk.example' });
beforeAll(() => sheaf.up(scratchFolder()));
afterAll(() => sheaf.stop());

const CALLBACK = 'http://127.0.0.1:1/callback';

/** A connector that has been given nothing but the URL, and has got as far as the consent page. */
async function connector(name = 'Desk', callback = CALLBACK) {
  const kept = {};
  const keep = (key) => (value) => {
    kept[key] = value;
  };
  const authProvider = {
    redirectUrl: callback,
    clientMetadata: { client_name: name, redirect_uris: [callback], token_endpoint_auth_method: 'none' },
    clientInformation: () => kept.client,
    saveClientInformation: keep('client'),
    tokens: () => kept.tokens,
    saveTokens: keep('tokens'),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep('verifier'),
    redirectToAuthorization: keep('page'),
  };
  const transport = () =>
    new StreamableHTTPClientTransport(new URL(`${sheaf.url}/mcp?project=shop`), { authProvider });
  const first = transport();
  await expect(new Client({ name, version: '1' }).connect(first)).rejects.toThrow(UnauthorizedError);

  const submit = (form) =>
    fetch(kept.page, { method: 'POST', body: new URLSearchParams(form), redirect: 'manual' });
  async function allow(form) {
    const back = new URL((await submit({ decision: 'allow', ...form })).headers.get('location'));
    kept.code = back.searchParams.get('code');
    await first.finishAuth(kept.code);
    const client = new Client({ name, version: '1' });
    await client.connect(transport());
    return client;
  }
  return { kept, submit, allow };
}

const remember = (client, text) => client.callTool({ name: 'save_context', arguments: { text } });
const statusWith = async (token, path) =>
  (await sheaf.fetch(path, { headers: { authorization: `Bearer ${token}` } })).status;

test('a connector signs in, acts as the person, refreshes, and ends with their token', async () => {
  const ada = await sheaf.json(['token', 'create', 'ada']);
  const { kept, allow } = await connector();
  const client = await allow({ token: ada.token });
  await remember(client, 'Invoices are numbered by year.');
  expect(await sheaf.tool('shop', 'get_project_context', { task: 'invoices' })).toContain('numbered by year');
  expect(await sheaf.text(['token', 'list'])).toMatch(/ada in space default; member;.*OAuth: Desk/);
  expect(await statusWith(kept.tokens.access_token, '/api/tokens')).toBe(401);

  kept.tokens.access_token = 'expired';
  expect((await client.listTools()).tools).not.toEqual([]);
  expect(kept.tokens.access_token).not.toBe('expired');

  await sheaf.text(['token', 'revoke', ada.id]);
  expect(await statusWith(kept.tokens.access_token, '/mcp')).toBe(401);
});

test('a connector that was let only read cannot write', async () => {
  const client = await (await connector()).allow({ token: sheaf.token(), readOnly: 'on' });
  expect(await remember(client, 'Anything.')).toMatchObject({ isError: true });
});

test('an app with a scheme of its own signs in, and the page names the scheme, not the host after it', async () => {
  const { kept, allow } = await connector('Cursor', 'cursor://anysphere.cursor-mcp/oauth/callback');
  expect(await (await fetch(kept.page)).text()).toContain('<strong>cursor:</strong> links');
  expect((await (await allow({ token: sheaf.token() })).listTools()).tools).not.toEqual([]);
});

test.each([
  ['https://claude.ai', 200],
  ['https://chatgpt.com', 200],
  ['http://localhost:6274', 200],
  ['https://chat.example.com', 200],
  ['https://desk.example', 200],
  ['https://claude.ai.example.com', 403],
])('a call to /mcp with the Origin %s gets %i', async (origin, status) => {
  const headers = {
    origin,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const body = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
  const reply = await sheaf.fetch('/mcp', { headers, body });
  expect(reply.status).toBe(status);
  expect(reply.headers.get('access-control-allow-origin')).toBe(status === 200 ? origin : null);
});

test('a page in a browser gets through its preflights with no token, and can read how to sign in', async () => {
  const origin = 'http://localhost:6274';
  const preflight = async (path, from = origin) => {
    const headers = { origin: from, 'access-control-request-headers': 'authorization,x-sheaf-project' };
    const reply = await fetch(sheaf.url + path, { method: 'OPTIONS', headers });
    const allowed = (name) => reply.headers.get(`access-control-allow-${name}`);
    return [reply.status, allowed('origin'), allowed('headers')];
  };
  expect(await preflight('/mcp')).toEqual([204, origin, 'authorization,x-sheaf-project']);
  expect((await preflight('/mcp', 'https://stranger.example'))[1]).toBeNull();
  for (const end of ['', '/mcp']) {
    expect((await preflight(`/.well-known/oauth-protected-resource${end}`)).slice(0, 2)).toEqual([204, '*']);
  }
  const { status, headers } = await fetch(`${sheaf.url}/mcp`, { method: 'POST', headers: { origin } });
  expect([status, headers.get('access-control-allow-origin')]).toEqual([401, origin]);
  expect(headers.get('access-control-expose-headers')).toContain('www-authenticate');
});

test('a code works once', async () => {
  const { kept, allow } = await connector();
  await allow({ token: sheaf.token() });
  const body = new URLSearchParams({
    grant_type: 'authorization_code',
    code: kept.code,
    code_verifier: kept.verifier,
    client_id: kept.client.client_id,
    redirect_uri: CALLBACK,
  });
  expect((await fetch(`${sheaf.url}/oauth/token`, { method: 'POST', body })).status).toBe(400);
});

test("the page shows a client's name as text, and lets no wrong token or foreign address through", async () => {
  const { kept, submit } = await connector('<script>alert(1)</script>');
  const page = await (await fetch(kept.page)).text();
  expect(page).toContain('&lt;script&gt;');
  expect(page).not.toContain('<script>');

  const proxyOnly = await sheaf.json(['token', 'create', '--proxy-only']);
  for (const token of ['', 'wrong', proxyOnly.token]) {
    expect((await submit({ decision: 'allow', token })).status).toBe(401);
  }
  expect((await submit({ decision: 'deny' })).headers.get('location')).toContain('error=access_denied');

  kept.page.searchParams.set('redirect_uri', 'https://elsewhere.invalid/');
  expect((await submit({ decision: 'allow', token: sheaf.token() })).status).toBe(400);
});
