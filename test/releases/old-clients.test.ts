import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { git, makeRepo, scratchFolder, writeFiles } from '../support/folders';
import { runProgram } from '../support/programs';
import { mockProvider } from '../support/provider';
import { installation } from '../support/sheaf';
import { overLink } from '../support/syncing';
import { buildRelease, exportCommit } from './build';

const RELEASES = [['0.1.0', '823915f598dd758741f5c41be8d642090e875284']];
/** The first run installs and builds the release. */
const BUILD_PATIENCE = 900_000;

const TASK = 'round the net price to cents';
const NOTE = 'Totals are kept in cents, because floats drift.';
const QUESTION = 'Why are totals kept in cents?';
const ANSWER = 'So that they add up.';
const BODY = 'Math.round(gross / 1.19)';
const SHOP = `
  --- price.ts
  /** Rounds the net price to whole cents. */
  export function netPrice(gross: number) {
    return ${BODY}
  }
  --- cart.ts
  import { netPrice } from './price'
  export function cartTotal() { return netPrice(119) }
  --- mailer.py
  class Mailer:
      def deliver(self):
          pass
  --- notify.py
  from mailer import Mailer
  def notify_buyer(mailer: Mailer):
      mailer.deliver()
`;
const REFUND = `
  --- refund.ts
  import { netPrice } from './price'
  export function refundOrder() { return netPrice(1) }
`;

const PROGRAM = `
  --- program.mjs
  import { Sheaf } from 'sheaf';

  const project = new Sheaf({ provider: 'openai', apiKey: 'made-up' }).project('library');
  const folder = process.argv[2];
  const seen = { sync: await project.sync(folder) };
  seen.search = await project.search({ query: 'netPrice' });
  seen.callers = await project.graph({ relation: 'callers', target: 'netPrice' });
  seen.context = await project.getProjectContext({ task: '${TASK}' });

  const watcher = await project.watch(folder);
  // On a starved machine a link can be too slow to be heard.
  for (let tries = 0; tries < 20 && !seen.read?.text.includes('${BODY}'); tries += 1)
    seen.read = await project.read({ paths: ['price.ts#netPrice'] });
  await watcher.close();

  await project.saveContext({ text: '${NOTE}' });
  seen.recall = await project.getProjectContext({ task: '${QUESTION}' });
  seen.chat = await project.chat({ model: 'gpt-5', messages: [{ role: 'user', content: '${QUESTION}' }] });
  console.log(JSON.stringify(seen));
`;

/** Passes if the reply names each of `facts`, in any words and order. */
function expectFacts(reply, ...facts) {
  for (const fact of facts) expect(reply).toContain(fact);
}

let provider;
let server;
beforeAll(async () => {
  provider = await mockProvider(ANSWER);
  server = installation({ ...provider.settings, SHEAF_RECALL_SECONDS: '60' });
  await server.up();
});
afterAll(async () => {
  await server.stop();
  provider.close();
});

// A failure here is a broken promise: mend the server. The facts come from the release's own extractor.
describe.each(RELEASES)("with today's server, release %s", (version, commit) => {
  let folder;
  let old;
  beforeAll(async () => {
    folder = await buildRelease(commit);
    const settings = { SHEAF_URL: server.url, SHEAF_TOKEN: server.token() };
    old = installation(settings, join(folder, 'dist/cli/main.js'));
    expect(await old.text(['--version'])).toBe(version);
  }, BUILD_PATIENCE);
  afterAll(() => old?.stop());

  test('syncs, and its facts answer both its commands and the tools of today', async () => {
    const cwd = makeRepo(SHOP);
    const ask = (...args) => old.text(args, { cwd });
    const { project, ...report } = await old.json(['sync'], { cwd });
    expect(report).toMatchObject({ files: 4, parsed: 4, skipped: [] });

    expectFacts(await ask('search', 'netPrice'), 'price.ts:2');
    expectFacts(await ask('graph', 'callers', 'netPrice'), 'cart.ts', 'cartTotal');
    expectFacts(await ask('graph', 'callers', 'Mailer.deliver'), 'notify.py', 'notify_buyer');
    expectFacts(await ask('context', TASK), 'price.ts', 'netPrice');

    writeFiles(cwd, REFUND);
    git(cwd, 'rm', 'cart.ts');
    expect(await old.json(['sync'], { cwd })).toMatchObject({ changed: ['refund.ts'], removed: ['cart.ts'] });
    const callers = await server.tool(project, 'graph', { relation: 'callers', target: 'netPrice' });
    expectFacts(callers, 'refund.ts', 'refundOrder');
    expect(callers).not.toContain('cartTotal');
  });

  test('serves source over its link, and syncs a write before the next answer', async () => {
    const cwd = makeRepo(SHOP);
    const { project, url } = await old.up(cwd);
    expect(url).toBe(server.url);
    const ask = (name, args) => overLink(() => server.tool(project, name, args));

    expectFacts(await ask('read', { paths: ['price.ts#netPrice'] }), BODY);
    expectFacts(await ask('search', { query: 'gross / 1.19' }), 'price.ts', BODY);
    expectFacts(await ask('get_project_context', { task: TASK }), 'price.ts', 'netPrice');
    writeFiles(cwd, REFUND);
    expectFacts(await ask('graph', { relation: 'callers', target: 'netPrice' }), 'cartTotal', 'refundOrder');
  });

  test('remembers and recalls', async () => {
    const cwd = makeRepo(SHOP);
    await old.text(['remember', NOTE], { cwd });
    expectFacts(await old.text(['context', QUESTION], { cwd }), NOTE);
  });

  test('runs a program that syncs, asks, reads, remembers and chats through its library', async () => {
    const cwd = writeFiles(scratchFolder(), PROGRAM);
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(folder, join(cwd, 'node_modules/sheaf'));
    const args = ['program.mjs', makeRepo(SHOP)];
    const { status, stdout, stderr } = await runProgram(process.execPath, args, { cwd, env: old.env });
    expect(status, stderr).toBe(0);

    const { sync, search, callers, context, read, recall, chat } = JSON.parse(stdout);
    expect(sync).toMatchObject({ files: 4, skipped: [] });
    expectFacts(search.text, 'price.ts:2');
    expectFacts(callers.text, 'cart.ts', 'cartTotal');
    expectFacts(context.text, 'price.ts', 'netPrice');
    expectFacts(read.text, BODY);
    expectFacts(recall.text, NOTE);
    expect(chat.text).toBe(ANSWER);
    expectFacts(provider.requests.at(-1).body, QUESTION, NOTE);
  });
});

test("a shallow clone is told how to get a release's commit", async () => {
  const [origin, clone] = [makeRepo(SHOP), scratchFolder()];
  const first = git(origin, 'rev-parse', 'HEAD');
  git(origin, 'commit', '--allow-empty', '-m', 'Go on');
  git(clone, 'clone', '--depth=1', `file://${origin}`, '.');
  await expect(exportCommit(clone, first)).rejects.toThrow('git fetch --unshallow');
});
