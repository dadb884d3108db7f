import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { git, makeRepo, scratchFolder, writeFiles } from '../support/folders';
import { mockProvider } from '../support/provider';
import { CLI, installation, ROOT } from '../support/sheaf';

// Hooks, `sheaf mcp`, `off` and `doctor` share one server, which the first test starts.

const SHOP = '--- price.ts\nexport function price() {}\nexport function checkout() { price() }';
const CALLERS = { name: 'graph', arguments: { relation: 'callers', target: 'price' } };
const PATIENCE = { timeout: 60_000, interval: 200 };

const provider = await mockProvider();
const sheaf = installation(provider.settings);
afterAll(() => sheaf.stop().finally(provider.close));

async function hook(event, cwd, fields = {}, { host = 'claude-code', env = {} } = {}) {
  const input = JSON.stringify({ hook_event_name: event, cwd, session_id: `first ${cwd}`, ...fields });
  const { status, stdout } = await sheaf.run(['hook', '--host', host], { input, env });
  expect(status).toBe(0);
  return stdout ? JSON.parse(stdout).hookSpecificOutput : undefined;
}

function transcriptOf(...texts) {
  const path = join(scratchFolder(), 'transcript.jsonl');
  const turns = texts.map((content, at) => JSON.stringify({ role: at % 2 ? 'assistant' : 'user', content }));
  writeFileSync(path, `${turns.join('\n')}\n`);
  return path;
}

async function stdio(
  cwd,
  {
    client = new Client({ name: 't', version: '1' }, { versionNegotiation: { mode: 'auto' } }),
    args = [],
  } = {},
) {
  const Transport = client instanceof OlderClient ? OlderTransport : StdioClientTransport;
  await client.connect(
    new Transport({ command: process.execPath, args: [CLI, 'mcp', ...args], cwd, env: sheaf.env }),
  );
  onTestFinished(() => client.close());
  return { client, ask: async (call) => (await client.callTool(call)).content[0].text };
}

const memoriesIn = async (cwd) =>
  (await sheaf.json(['memory', 'list'], { cwd })).memories.map(({ text }) => text);

describe('hooks', () => {
  test('a capture waits while nothing runs; the next session starts the server and the link, and is briefed once', async () => {
    const repo = makeRepo(SHOP);
    const transcript_path = transcriptOf('How do we store prices?', 'We decided to store prices in cents.');
    expect(await hook('SessionEnd', repo, { transcript_path })).toBeUndefined();
    expect((await sheaf.json(['status'], { cwd: repo })).server).toBeNull();

    // On a busy machine the hook gives up before the database has booted.
    const start = { session_id: 'second', source: 'startup' };
    await vi.waitFor(async () => {
      expect((await hook('SessionStart', repo, start))?.additionalContext).toContain('prices in cents');
    }, PATIENCE);
    await vi.waitFor(async () => {
      expect((await sheaf.json(['status'], { cwd: repo })).checkout?.linked).toBe(true);
    }, PATIENCE);
    expect(await hook('SessionStart', repo, { ...start, source: 'resume' })).toBeUndefined();
    expect((await hook('SessionStart', repo, { ...start, source: 'compact' })).additionalContext).toContain(
      'cents',
    );
  });

  test('a prompt brings up a memory once', async () => {
    const repo = makeRepo(SHOP);
    await sheaf.text(['remember', 'The ledger reconciliation job runs in Reykjavik time.'], { cwd: repo });
    const asked = { session_id: 'asker', prompt: 'When does the ledger reconciliation job run?' };
    await vi.waitFor(async () => {
      expect((await hook('UserPromptSubmit', repo, asked))?.additionalContext).toContain('Reykjavik');
    }, PATIENCE);
    expect(await hook('UserPromptSubmit', repo, asked)).toBeUndefined();
  });

  test('a prompt about the code brings up its source once, as a cost, and other prompts bring none', async () => {
    const source =
      'export function refundInvoice(invoice) {\n  return invoice.total - invoice.shippingFee\n}';
    const repo = makeRepo(
      `--- refunds.ts\n${source}\n--- go.ts\n// Yes, go ahead and run the tests.\nexport function goAhead() {}`,
    );
    const { project } = await sheaf.up(repo);
    const added = async (prompt, session_id = 'coder') =>
      (await hook('UserPromptSubmit', repo, { session_id, prompt }))?.additionalContext;
    const task = 'An invoice refund should not subtract the shipping fee';
    await vi.waitFor(async () => {
      expect(await added(task)).toContain('2\t  return invoice.total - invoice.shippingFee');
    }, PATIENCE);
    await vi.waitFor(async () => {
      const { code } = await (await sheaf.fetch(`/api/projects/${project}/ledger`)).json();
      expect(code).toMatchObject({ baseline: 0, savedTokens: -code.actual });
      expect(code.actual).toBeGreaterThan(0);
    }, PATIENCE);

    writeFileSync(join(repo, 'refunds.ts'), `export const moved = 1\n\n${source}\n`);
    expect(await added(task)).toBeUndefined();
    for (const prompt of ['yes, go ahead', 'run the tests', 'Plan a trip to Lisbon with no shipping']) {
      expect(await added(prompt, 'other')).toBeUndefined();
    }
    await vi.waitFor(
      async () => expect(await added(task, 'other')).toContain('4\t  return invoice'),
      PATIENCE,
    );
  });

  test('a tool call gets its folder and session, and an edit is never approved', async () => {
    const cwd = scratchFolder();
    const calling = (tool_name, host) =>
      hook('PreToolUse', cwd, { tool_name, tool_input: { a: 1 }, session_id: 's' }, { host });
    const updated = { hookEventName: 'PreToolUse', updatedInput: { a: 1, cwd, session: 's' } };
    expect(await calling('mcp__sheaf__search', 'codex')).toEqual({ ...updated, permissionDecision: 'allow' });
    expect(await calling('mcp__sheaf__edit', 'claude-code')).toEqual(updated);
    expect(await calling('mcp__sheaf__edit', 'codex')).toBeUndefined();
    expect(await calling('Bash', 'claude-code')).toBeUndefined();
  });

  test('a folder that a host names through a link is answered from its own worktree', async () => {
    const repo = makeRepo(SHOP);
    const [tree, alias] = [join(scratchFolder(), 'tree'), join(scratchFolder(), 'alias')];
    git(repo, 'worktree', 'add', '-b', 'fix', tree);
    writeFiles(tree, '--- only.ts\nexport function onlyInTheTree() {}');
    symlinkSync(tree, alias, 'junction');
    await sheaf.up(tree);
    await sheaf.up(repo);
    const { client } = await stdio(repo);
    const { content } = await client.callTool({
      name: 'read',
      arguments: { paths: ['only.ts'], cwd: alias },
    });
    expect(content[0].text).toContain('onlyInTheTree');
    expect(content[0].text).not.toContain('branch fix');
    const { project } = await sheaf.json(['project', 'settings'], { cwd: repo });
    const direct = await sheaf.mcp(`${sheaf.url}/mcp?project=${project}`, {
      authorization: `Bearer ${sheaf.token()}`,
    });
    expect(await direct.ask('read', { paths: ['only.ts'], cwd: alias })).toMatch(/^[^(][\s\S]*onlyInTheTree/);
    await direct.client.close();
    expect((await hook('PreToolUse', alias, { tool_name: 'mcp__sheaf__read' })).updatedInput.cwd).toBe(tree);
  });

  test('a home folder is indexed by no hook and no query', async () => {
    const home = writeFiles(sheaf.env.HOME, SHOP);
    await hook('SessionStart', home);
    expect((await sheaf.run(['search', 'price'], { cwd: home })).stderr).toContain('not indexed');
    expect((await sheaf.json(['up'], { cwd: home })).sync).toBeNull();
    expect((await sheaf.json(['status'], { cwd: home })).checkout).toBeNull();
  });

  test.each([
    ['', []],
    ['{"hook_event_name": "Stop"', []],
    ['[1]', ['--unknown', '--host']],
    ['{"hook_event_name": "constructor"}', []],
    ['{"hook_event_name": "SessionStart", "cwd": "/no/such/folder"}', []],
    ['{"hook_event_name": "Stop", "transcript_path": 7, "cwd": {}}', ['--home', '/dev/null/x']],
  ])('input %j with %j exits 0 and tells the model nothing', async (input, args) => {
    const { status, stdout } = await installation().run(['hook', ...args], { input });
    expect([status, stdout]).toEqual([0, '']);
  });

  test('the hook of curl alone that the docs show stores a transcript', async () => {
    const repo = makeRepo(SHOP);
    const { project } = await sheaf.up(repo);
    const [, script] = /```sh\n(#!\/bin\/sh.*?)```/s.exec(
      readFileSync(join(ROOT, 'docs/install.md'), 'utf8'),
    );
    const env = {
      PATH: process.env.PATH,
      SHEAF_URL: sheaf.url,
      SHEAF_TOKEN: sheaf.token(),
      SHEAF_PROJECT: project,
    };
    const input = JSON.stringify({ transcript_path: transcriptOf('Sent with curl.'), cwd: repo });
    execFileSync('sh', ['-c', script], { env, input });
    await vi.waitFor(async () => expect(await memoriesIn(repo)).toEqual(['Sent with curl.']), PATIENCE);
  });

  test('a hook gives up on a server that never answers', async () => {
    const silent = createServer((socket) => socket.on('error', () => {}));
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void silent.close());
    const env = { SHEAF_URL: `http://127.0.0.1:${silent.address().port}`, SHEAF_TOKEN: 't' };
    expect(await hook('UserPromptSubmit', scratchFolder(), { prompt: 'Hello' }, { env })).toBeUndefined();
    expect(readFileSync(join(sheaf.home, 'logs/hooks.log'), 'utf8')).toContain('Gave up');
  });
});

describe('sheaf mcp', () => {
  test("both generations get the remote server's tools and instructions, and answers about their own worktree", async () => {
    const main = makeRepo(SHOP);
    const worktree = join(scratchFolder(), 'refunds');
    git(main, 'worktree', 'add', worktree);
    writeFiles(worktree, '--- price.ts\nexport function price() {}\nexport function refund() { price() }');
    const newer = await stdio(main);
    const older = await stdio(worktree, { client: new OlderClient({ name: 't', version: '1' }) });
    expect(await newer.ask(CALLERS)).toContain('checkout');
    expect(await older.ask(CALLERS)).toContain('refund');
    expect(await newer.ask({ ...CALLERS, arguments: { ...CALLERS.arguments, cwd: worktree } })).toContain(
      'refund',
    );

    const { client: remote } = await sheaf.mcp((await sheaf.up(main)).mcpUrl);
    for (const { client } of [newer, older]) {
      expect((await client.listTools()).tools).toEqual((await remote.listTools()).tools);
      expect(client.getInstructions()).toBe(remote.getInstructions());
    }
    expect(await newer.client.callTool({ name: 'graph', arguments: {} })).toMatchObject({ isError: true });
  });

  test("a switch of project holds for that connection's session alone", async () => {
    const repo = makeRepo(SHOP);
    const [one, other] = [await stdio(repo), await stdio(repo)];
    await one.ask({ name: 'switch_project', arguments: { project: 'elsewhere' } });
    await one.ask({ name: 'save_context', arguments: { text: 'Said after the switch.' } });
    await other.ask({ name: 'save_context', arguments: { text: 'Said at home.' } });
    expect(await memoriesIn(repo)).toEqual(['Said at home.']);
  });

  test('calls that were piped in are answered before it exits', async () => {
    const params = {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 't', version: '1' },
    };
    const messages = [
      { id: 1, method: 'initialize', params },
      { method: 'notifications/initialized' },
      { id: 2, method: 'tools/call', params: CALLERS },
    ];
    const input = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
    const lines = (await sheaf.text(['mcp'], { cwd: makeRepo(SHOP), input })).split('\n');
    expect(lines.map((line) => JSON.parse(line).id)).toEqual([1, 2]);
    expect(lines[1]).toContain('checkout');
  });

  test('started in the home folder, it asks the editor which folder is open', async () => {
    const client = new OlderClient({ name: 't', version: '1' }, { capabilities: { roots: {} } });
    const uri = pathToFileURL(makeRepo(SHOP.replace('checkout', 'basket'))).href;
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri }] }));
    expect(await (await stdio(sheaf.env.HOME, { client })).ask(CALLERS)).toContain('basket');
  });
});

describe('off', () => {
  test('hooks, tools and commands obey it, the index goes, and `on` undoes it', async () => {
    const repo = makeRepo(SHOP);
    const { project } = await sheaf.up(repo);
    const running = await stdio(repo);
    await running.ask(CALLERS);
    await sheaf.text(['off'], { cwd: repo });

    expect(await running.ask(CALLERS)).toContain('Sheaf is off');
    expect((await (await stdio(repo)).client.listTools()).tools).toEqual([]);
    expect((await sheaf.run(['graph', 'callers', 'price'], { cwd: repo })).stderr).toContain('Sheaf is off');
    expect((await hook('PreToolUse', repo, { tool_name: 'mcp__sheaf__read' })).permissionDecision).toBe(
      'deny',
    );
    await hook('SessionStart', repo);
    await hook('Stop', repo, { transcript_path: transcriptOf('A secret plan.', 'Noted.') });
    expect(await (await sheaf.fetch(`/api/projects/${project}/checkouts`)).json()).toEqual({ checkouts: [] });

    await sheaf.text(['on'], { cwd: repo });
    expect(await running.ask(CALLERS)).toContain('checkout');
    expect(await memoriesIn(repo)).toEqual([]);
  });

  test("a folder that is off inside a linked repo leaves that repo's index", async () => {
    const repo = makeRepo(
      `${SHOP}\n--- [old] deals/deal.ts\nimport { price } from '../price'\nfunction haggle() { price() }`,
    );
    const { project } = await sheaf.up(repo);
    expect(await sheaf.tool(project, 'graph', CALLERS.arguments)).toContain('haggle');
    await sheaf.text(['off', '[old] deals'], { cwd: repo });
    expect(await sheaf.tool(project, 'graph', CALLERS.arguments)).not.toContain('haggle');
  });
});

describe('doctor', () => {
  async function findings(cwd, env = {}) {
    const { status, stdout } = await sheaf.run(['doctor', '--json'], { cwd, env });
    return { status, checks: JSON.parse(stdout).checks };
  }

  test('it passes each check when all is well, and names each fault with its fix', async () => {
    const repo = makeRepo(SHOP);
    await sheaf.up(repo);
    await sheaf.text(['install', 'claude-code', 'cursor', '--recall']);
    const well = await findings(repo);
    const passed = new Set(well.checks.filter(({ status }) => status === 'ok').map(({ check }) => check));
    expect([well.status, [...passed].sort()]).toEqual([
      0,
      ['database', 'hooks', 'hosts', 'link', 'models', 'server', 'storage', 'token'],
    ]);

    const cursor = join(sheaf.env.HOME, '.cursor/mcp.json');
    writeFileSync(cursor, readFileSync(cursor, 'utf8').replace(CLI, '/moved/main.js'));
    writeFileSync(join(sheaf.env.HOME, '.claude/settings.json'), '{}');
    const ill = await findings(repo, { SHEAF_TOKEN: 'wrong' });
    expect([ill.status, ill.checks.filter(({ status }) => status === 'failed')]).toMatchObject([
      1,
      [
        { check: 'token', fix: expect.any(String) },
        { check: 'hooks', fix: 'Run `sheaf install claude-code --recall`.' },
        { check: 'hosts', detail: expect.stringContaining('/moved/main.js, which is not there') },
      ],
    ]);
  });
});
