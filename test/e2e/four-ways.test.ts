import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Anthropic from '@anthropic-ai/sdk';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import OpenAI from 'openai';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeRepo, scratchFolder } from '../support/folders';
import { mockProvider } from '../support/provider';
import { installation } from '../support/sheaf';

const DECISION = 'Middleware is composed once at start-up, because composing per request doubled latency.';
const QUESTION = 'Why is middleware composed at start-up?';
const TRANSCRIPT = [
  {
    type: 'user',
    sessionId: 's1',
    uuid: 'u1',
    message: { role: 'user', content: 'Should the router cache use a trie?' },
  },
  {
    type: 'assistant',
    sessionId: 's1',
    uuid: 'u2',
    message: {
      id: 'm1',
      role: 'assistant',
      content: [
        { type: 'thinking', thinking: 'unspoken musings on the router cache' },
        { type: 'text', text: 'No: the router cache stays a flat map, since routes are few.' },
      ],
    },
  },
]
  .map((record) => JSON.stringify(record))
  .join('\n');

let provider;
let sheaf;
let repo;
let started;

beforeAll(async () => {
  provider = await mockProvider('The quokka benchmark settled it.');
  sheaf = installation(provider.settings);
  repo = makeRepo(`
    --- src/compose.ts
    export const compose = (steps: string[]) => steps.join()
    --- src/app.ts
    import { compose } from './compose'
    export function start() { return compose([]) }
    --- src/music.ts
    function compose() {}
    export function play() { compose() }
  `);
  started = await sheaf.up(repo);
});

afterAll(async () => {
  await sheaf.stop();
  provider.close();
});

test('an MCP client gets the true callers, and a new one on the very next query', async () => {
  const { client, ask } = await sheaf.mcp(started.mcpUrl);
  expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
  const callers = () => ask('graph', { relation: 'callers', target: 'src/compose.ts#compose' });
  expect(await callers()).toContain('src/app.ts:2');
  expect(await callers()).not.toContain('music');

  appendFileSync(join(repo, 'src/app.ts'), 'export function restart() { return compose([]) }\n');
  expect(await callers()).toContain('restart');
});

test('a client of the older MCP generation is served too', async () => {
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${sheaf.token()}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(started.mcpUrl), { requestInit }));
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('search');
  const { content } = await client.callTool({ name: 'read', arguments: { paths: ['src/compose.ts'] } });
  expect(content[0].text).toContain('steps.join()');
  await client.close();
});

test('a tool gives the same answer as a route and as a command', async () => {
  const routed = await sheaf.tool(started.project, 'search', { query: 'play' });
  expect(routed).toContain('src/music.ts:2');
  expect(await sheaf.text(['search', 'play'], { cwd: repo })).toBe(routed);
});

test('a second sync uploads nothing', async () => {
  expect(started.sync).toMatchObject({ files: 3, parsed: 3 });
  expect(await sheaf.json(['sync', repo])).toMatchObject({ files: 3, changed: [], parsed: 0 });
});

test('the token file is for its owner alone', () => {
  expect(statSync(started.tokenFile).mode & 0o777).toBe(0o600);
});

test('a decision and a transcript are stored once, and survive kill -9', async () => {
  await (await sheaf.mcp(started.mcpUrl)).ask('save_context', { text: DECISION });
  const posted = await sheaf.fetch(`/api/projects/${started.project}/transcripts`, { body: TRANSCRIPT });
  expect(await posted.json()).toMatchObject({ turns: 2, stored: 2 });
  const file = join(scratchFolder(), 'session.jsonl');
  writeFileSync(file, TRANSCRIPT);
  expect(await sheaf.json(['ingest-transcript', file], { cwd: repo })).toMatchObject({ stored: 0 });

  process.kill((await sheaf.json(['status'], { cwd: repo })).server.pid, 'SIGKILL');
  sheaf.env.SHEAF_PORT = new URL(started.url).port;
  await sheaf.up(repo);

  const { ask } = await sheaf.mcp(started.mcpUrl);
  expect(await ask('get_project_context', { task: QUESTION })).toContain(DECISION);
  const recalled = await ask('get_project_context', { task: 'router cache' });
  expect(recalled).toContain('stays a flat map');
  expect(recalled).not.toContain('musings');
});

const SDKS = {
  async anthropic(options, messages) {
    const client = new Anthropic({ ...options, baseURL: started.proxyUrl });
    return client.messages.stream({ model: 'model', max_tokens: 10, messages }).finalText();
  },
  async openai(options, messages) {
    const client = new OpenAI({ ...options, baseURL: `${started.proxyUrl}/v1` });
    return client.chat.completions.stream({ model: 'model', messages }).finalContent();
  },
};

test.each(Object.keys(SDKS))(
  'the %s SDK streams with memory inserted, replayed and recorded',
  async (sdk) => {
    await sheaf.tool(sdk, 'save_context', { text: DECISION });
    const options = {
      apiKey: 'provider-key',
      defaultHeaders: { 'X-Sheaf-Token': sheaf.token(), 'X-Sheaf-Project': sdk },
    };
    const opening = [{ role: 'user', content: QUESTION }];
    const answer = await SDKS[sdk](options, opening);
    expect(answer).toBe('The quokka benchmark settled it.');
    await SDKS[sdk](options, [
      ...opening,
      { role: 'assistant', content: answer },
      { role: 'user', content: 'Go on.' },
    ]);

    const [first, second] = provider.requests.slice(-2);
    expect(first.body).toContain(DECISION);
    expect(JSON.parse(second.body).messages[0]).toEqual(JSON.parse(first.body).messages[0]);
    expect(JSON.stringify(first.headers)).toContain('provider-key');
    expect(JSON.stringify(first.headers)).not.toMatch(/x-sheaf|sheaf_/i);
    await expect
      .poll(() => sheaf.tool(sdk, 'get_project_context', { task: 'quokka benchmark' }), { timeout: 30_000 })
      .toContain(answer);
  },
);
