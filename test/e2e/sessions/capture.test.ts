import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeRepo, scratchFolder } from '../../support/folders';
import { mockProvider } from '../../support/provider';
import { installation } from '../../support/sheaf';
import { claudeTranscript, jsonLines, plainTranscript } from '../../support/transcripts';

const ASKED = 'Why does the invoice export time out on Mondays?';
const ANSWERED = 'The invoice query scans the whole week, so I added an index on issued_at.';
const EXCHANGE = [
  ['user', ASKED],
  ['assistant', ANSWERED],
];
const KEY = `ghp_${'q7Zp2LmX9'.repeat(4)}`;
const SOON = { timeout: 30_000 };

const provider = await mockProvider(ANSWERED);
const sheaf = installation(provider.settings);
beforeAll(() => sheaf.up());
afterAll(async () => {
  await sheaf.stop();
  provider.close();
});

const get = async (path) => (await sheaf.fetch(`/api/projects/${path}`)).json();
const post = async (project, body, headers = {}) =>
  (await sheaf.fetch(`/api/projects/${project}/transcripts`, { body, headers })).json();
const passages = async (project) =>
  (await get(`${project}/memories?kind=passage&limit=100`)).memories.map((memory) => memory.text).reverse();

function saved(content, name = 'session.jsonl', folder = scratchFolder()) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

function hook(project, path, fields = {}, env = {}) {
  const input = JSON.stringify({
    transcript_path: path,
    cwd: join(path, '..'),
    session_id: project,
    hook_event_name: 'Stop',
    ...fields,
  });
  return sheaf.run(['ingest-transcript', '--project', project], { input, env });
}

test('a transcript that is sent again, grown, forked or twice at once stores each turn once', async () => {
  const grown = [...EXCHANGE, ['user', 'yes'], ['assistant', 'Done.'], ['user', 'yes']];
  expect(await post('once', claudeTranscript('a', EXCHANGE))).toEqual({ turns: 2, stored: 2, badLines: 0 });
  await Promise.all([post('once', claudeTranscript('a', grown)), post('once', claudeTranscript('a', grown))]);
  expect(
    await post('once', `${claudeTranscript('fork', [...grown, ['assistant', 'Forked.']])}{oops\n`),
  ).toEqual({ turns: 6, stored: 1, badLines: 1 });
  expect(await passages('once')).toEqual([ASKED, ANSWERED, 'yes', 'Done.', 'yes', 'Forked.']);
  expect((await get('once/sessions')).sessions).toMatchObject([
    { id: 'fork', turns: 6 },
    { id: 'a', turns: 5 },
  ]);
});

test('a turn that the proxy and a hook both bring is stored once, even after a compaction', async () => {
  const headers = {
    'x-sheaf-token': sheaf.token(),
    'x-sheaf-project': 'both',
    'x-claude-code-session-id': 'b',
    'x-api-key': 'made-up',
    'anthropic-version': '2023-06-01',
  };
  const compacted = [
    { role: 'user', content: 'This session is being continued from a previous conversation.' },
    { role: 'user', content: [{ type: 'text', text: 'go on' }] },
  ];
  const body = JSON.stringify({ model: 'claude-test', max_tokens: 10, stream: true, messages: compacted });
  await (await fetch(`${sheaf.url}/v1/messages`, { method: 'POST', headers, body })).text();
  await expect.poll(() => passages('both'), SOON).toHaveLength(2);
  await post(
    'both',
    claudeTranscript('b', [
      ['user', ASKED],
      ['user', 'go on'],
      ['assistant', ANSWERED],
    ]),
  );
  expect((await passages('both')).sort()).toEqual([ASKED, ANSWERED, 'go on'].sort());
});

async function proxied(project, messages, reply) {
  provider.script = reply;
  const headers = {
    'x-sheaf-token': sheaf.token(),
    'x-sheaf-project': project,
    'x-claude-code-session-id': project,
    'x-api-key': 'made-up',
    'anthropic-version': '2023-06-01',
  };
  const body = JSON.stringify({ model: 'claude-test', max_tokens: 10, messages });
  await (await fetch(`${sheaf.url}/v1/messages`, { method: 'POST', headers, body })).text();
  provider.script = ANSWERED;
  await expect.poll(() => passages(project), SOON).toContain(reply);
}

const WORK = [
  { role: 'user', content: ASKED },
  {
    role: 'assistant',
    content: [{ type: 'tool_use', id: 't1', name: 'Bash', input: { command: 'make bench' } }],
  },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: 't1', content: 'OUTPUT' }] },
  { role: 'assistant', content: 'It is slow.' },
  { role: 'user', content: 'ok' },
];
const claudeRecords = (session, messages) =>
  jsonLines(messages.map((message) => ({ type: message.role, sessionId: session, message })));

test('the proxy keeps a command without its output, and a hook does not double it', async () => {
  await proxied('acts', WORK.slice(0, 3), 'It is slow.');
  expect(await passages('acts')).toEqual(['Command `make bench` worked.', 'It is slow.']);
  expect(await post('acts', claudeRecords('acts', WORK))).toMatchObject({ turns: 4, stored: 2 });
});

test('a transcript that is read again gains its commands, unless its session was forgotten', async () => {
  const wordsOnly = WORK.filter(({ content }) => typeof content === 'string');
  await post('again', claudeRecords('again', wordsOnly));
  expect(await post('again', claudeRecords('again', WORK))).toMatchObject({ stored: 1 });

  await post('gone', claudeRecords('gone', wordsOnly));
  await sheaf.fetch('/api/projects/gone/memories/forget', { body: { session: 'gone' } });
  await post('gone', claudeRecords('gone', WORK));
  expect(await passages('gone')).toEqual([]);
});

test('of two answers to one request, memory has the one that the thread went on from', async () => {
  const asked = { role: 'user', content: ASKED };
  await proxied('retried', [asked], 'The cache is cold.');
  await proxied('retried', [asked], 'The disk is full.');
  await expect.poll(() => passages('retried'), SOON).toEqual([ASKED, 'The disk is full.']);
  const onward = [
    asked,
    { role: 'assistant', content: 'The cache is cold.' },
    { role: 'user', content: 'Fix it.' },
  ];
  await proxied('retried', onward, 'Fixed.');
  await expect
    .poll(() => passages('retried'), SOON)
    .toEqual([ASKED, 'The cache is cold.', 'Fix it.', 'Fixed.']);
});

test('secrets and injected memory are not stored, and odd characters are', async () => {
  await post(
    'odd',
    plainTranscript(['user', `Deploy with ${KEY} <private>my salary</private>\0 \ud800 <|endoftext|> now`]),
  );
  const recalled = await sheaf.tool('odd', 'get_project_context', { task: 'deploy endoftext' });
  expect(recalled).toContain('Deploy with [redacted] [redacted] \ufffd <|endoftext|> now');
  expect(await post('odd', plainTranscript(['user', recalled]))).toMatchObject({ stored: 0 });
});

test('a hook uploads only new whole lines, redacted, and starts over when the file is rewritten', async () => {
  const bodies = [];
  const recorder = createServer(async (request, response) => {
    bodies.push(await text(request));
    response.setHeader('content-type', 'application/json').end('{}');
  });
  await once(recorder.listen(0, '127.0.0.1'), 'listening');
  const env = {
    SHEAF_URL: `http://127.0.0.1:${recorder.address().port}`,
    SHEAF_TOKEN: 'made-up',
    SHEAF_HOME: scratchFolder(),
  };
  const sent = () =>
    [...new Set(bodies.flatMap((body) => body.split('\n')))].map((line) => JSON.parse(line).content);
  const output = {
    type: 'user',
    sessionId: 'c',
    message: { content: [{ type: 'tool_result', content: 'x'.repeat(5_000_000) }] },
  };
  const next = claudeTranscript('c', [['user', `Try ${KEY}`]]);
  const path = saved(jsonLines([output]) + claudeTranscript('c', EXCHANGE) + next.slice(0, 30));

  await hook('new', path, {}, env);
  await expect.poll(sent, SOON).toEqual([ASKED, ANSWERED]);
  bodies.length = 0;
  appendFileSync(path, next.slice(30));
  await hook('new', path, {}, env);
  await expect.poll(sent, SOON).toEqual(['Try [redacted]']);
  writeFileSync(path, claudeTranscript('c', [['user', 'Afresh']]));
  await hook('new', path, {}, env);
  await expect.poll(sent, SOON).toContain('Afresh');
  recorder.close();
});

test('a capture waits on disk while the server is away, unless its folder is turned off meanwhile', async () => {
  const away = { SHEAF_URL: 'http://127.0.0.1:1', SHEAF_TOKEN: 'made-up' };
  const kept = saved(claudeTranscript('kept', [['user', `${ASKED} ${KEY}`]]));
  const dropped = saved(claudeTranscript('dropped', EXCHANGE));
  expect(await hook('kept', kept, {}, away)).toMatchObject({ status: 0, stdout: '' });
  await hook('dropped', dropped, {}, away);
  const spool = join(sheaf.home, 'spool');
  const waiting = () => readdirSync(spool).map((name) => readFileSync(join(spool, name), 'utf8'));
  await expect.poll(waiting, SOON).toHaveLength(2);
  expect(waiting().join()).toContain(ASKED);
  expect(waiting().join()).not.toContain(KEY);

  writeFileSync(kept, '');
  saved('{"capture": false}', '.sheaf.json', join(dropped, '..'));
  expect(
    await sheaf.text(['context', 'invoice export', '--project', 'kept', '--no-sync'], {
      cwd: join(kept, '..'),
    }),
  ).toContain(ASKED);
  expect(await passages('dropped')).toEqual([]);
  expect(waiting()).toEqual([]);
});

test("a hook exits 0 on bad input, and its session's end brings a summary", async () => {
  expect(await sheaf.run(['ingest-transcript'], { input: 'not json' })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('not valid JSON'),
  });
  await hook('ended', saved(claudeTranscript('ended', EXCHANGE)), { hook_event_name: 'SessionEnd' });
  await expect
    .poll(async () => (await get('ended/sessions')).sessions, SOON)
    .toMatchObject([
      { endedAt: expect.any(Number), summary: { text: expect.stringContaining('added an index') } },
    ]);
});

test('a transcript stays with its checkout when the agent wanders into another', async () => {
  const [home, other] = ['home', 'other'].map((name) => makeRepo(`--- .sheaf.json\n{"project": "${name}"}`));
  const path = saved(claudeTranscript('w', EXCHANGE));
  const stopIn = (cwd) =>
    sheaf.run(['ingest-transcript'], {
      input: JSON.stringify({ transcript_path: path, session_id: 'w', cwd }),
    });
  await stopIn(home);
  appendFileSync(path, claudeTranscript('w', [['user', 'Look next door.']]));
  await stopIn(other);
  await expect.poll(() => passages('home'), SOON).toHaveLength(3);
  expect(await passages('other')).toEqual([]);
});

test('a folder of history goes to the projects where it was made, and is summarised', async () => {
  const [first, second] = [
    makeRepo('--- .sheaf.json\n{"project": "first"}'),
    makeRepo('--- .sheaf.json\n{"project": "second"}'),
  ];
  const history = scratchFolder();
  mkdirSync(join(history, 'deep'));
  const timestamp = '2025-03-01T10:00:00Z';
  const path = saved(claudeTranscript('h1', EXCHANGE, { cwd: first, timestamp }), 'a.jsonl', history);
  saved(
    claudeTranscript('h2', [['user', 'Always deploy from the release branch.']], { cwd: second, timestamp }),
    'deep/b.jsonl',
    history,
  );
  saved(
    claudeTranscript('h3', [['user', 'From a repo that is gone.']], { cwd: join(history, 'gone') }),
    'c.jsonl',
    history,
  );
  saved('{"level": "info"}\n', 'log.jsonl', history);

  const report = await sheaf.text(['ingest-transcript', history, '--wait'], { cwd: first });
  expect(report.match(/skipped/g)).toHaveLength(2);
  expect(await passages('first')).toEqual([ASKED, ANSWERED]);
  expect((await get('second/sessions')).sessions).toMatchObject([
    {
      id: 'h2',
      startedAt: Date.parse(timestamp),
      summary: { text: 'Decided: Always deploy from the release branch.' },
    },
  ]);

  const again = await sheaf.run(['ingest-transcript', join(history, 'log.jsonl'), path], { cwd: first });
  expect(again).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('0 turns'),
    stderr: expect.stringContaining('log.jsonl is in a known format'),
  });
});
