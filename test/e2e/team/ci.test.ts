import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { LIMITS } from '../../../worker/core/limits';
import { git, makeRepo, scratchFolder, writeFiles } from '../../support/folders';
import { actor, tokenFor } from '../../support/people';
import { CLI, installation, ROOT } from '../../support/sheaf';

const WORKFLOW = /```yaml\n([\s\S]+?)```/.exec(readFileSync(join(ROOT, 'docs/teams.md'), 'utf8'))[1];

const server = installation();
const machines = [];
const origin = makeRepo(`
  --- cart.py
  def total(prices):
      return sum(prices)
  --- checkout.py
  from cart import total
  def check_out(prices):
      return total(prices)
`);
let project: string;
let secrets: Record<string, string>;

/** What actions/checkout leaves: two commits of one ref, and no word of the default branch. */
function checkOut(ref: string, into = scratchFolder()): string {
  git(into, 'init');
  git(into, 'remote', 'add', 'origin', `file://${origin}`);
  git(
    into,
    'fetch',
    '--depth=2',
    'origin',
    `+${ref}:${ref.replace(/^refs\/(heads\/)?/, ref.includes('pull') ? 'refs/remotes/' : 'refs/remotes/origin/')}`,
  );
  git(into, 'checkout', '--detach', 'FETCH_HEAD');
  git(into, 'remote', 'set-url', 'origin', 'https://git.invalid/acme/shop');
  return into;
}

function newMachine(settings: object) {
  const machine = installation(settings);
  machines.push(machine);
  return machine;
}

/** Runs the workflow's steps for an event on a new machine, and returns the comment that it would post. */
async function runWorkflow(event: string, ref: string, settings: object, push = {}): Promise<string> {
  const [cwd, temp] = [checkOut(ref), scratchFolder()];
  // A fork gets no secrets, and may not comment.
  const isFork = !settings.SHEAF_TOKEN;
  writeFileSync(
    join(temp, 'event.json'),
    JSON.stringify({ repository: { default_branch: 'stable' }, ...push }),
  );
  writeFileSync(join(temp, 'sheaf'), `#!/bin/sh\nexec node "${CLI}" "$@"\n`, { mode: 0o755 });
  writeFileSync(join(temp, 'gh'), `#!/bin/sh\ncat\nexit ${Number(isFork)}\n`, { mode: 0o755 });
  symlinkSync(process.execPath, join(temp, 'node'));
  const { env } = newMachine({
    PATH: temp + delimiter + process.env.PATH,
    CI: 'true',
    GITHUB_WORKSPACE: cwd,
    GITHUB_REF: ref,
    GITHUB_SHA: git(cwd, 'rev-parse', 'HEAD'),
    GITHUB_EVENT_PATH: join(temp, 'event.json'),
    GITHUB_STEP_SUMMARY: join(temp, 'summary.md'),
    ...settings,
  });
  let output = '';
  for (const [, when, run] of WORKFLOW.matchAll(
    /if: github\.event_name == '(\w+)'[\s\S]*?run: (.+?)(?: \})?$/gm,
  )) {
    if (when !== event) continue;
    const command = run.replace(/\$\{\{ \S+\.(\w+) \}\}/g, (_, name) => ({ number: 1, fork: isFork })[name]);
    output += (await promisify(execFile)('bash', ['-eo', 'pipefail', '-c', command], { cwd, env })).stdout;
  }
  return output;
}

beforeAll(async () => {
  git(origin, 'branch', '-m', 'stable');
  for (const name of ['one', 'two']) git(origin, 'commit', '--allow-empty', '-m', name);
  git(origin, 'checkout', '-b', 'tax');
  writeFiles(origin, '--- cart.py\ndef total(prices, tax):\n    return sum(prices) * tax');
  git(origin, 'commit', '-am', 'Add tax');
  git(origin, 'checkout', '--detach', 'stable');
  git(origin, 'merge', '--no-ff', '-m', 'Merge', 'tax');
  git(origin, 'update-ref', 'refs/pull/1/merge', 'HEAD');

  await server.up();
  const cwd = checkOut('refs/heads/stable');
  ({ project } = await server.json(['project', 'settings', '--store-source'], { cwd }));
  secrets = { SHEAF_URL: server.url, SHEAF_TOKEN: await tokenFor(server, { person: 'ci', role: 'sync' }) };
});
afterAll(() => Promise.all([server, ...machines].map((one) => one.stop())));

test("the manual's workflow syncs the default branch, and a pull request does not displace it", async () => {
  expect(await runWorkflow('push', 'refs/heads/stable', secrets)).toContain('Stored the source of stable');
  expect(await runWorkflow('pull_request', 'refs/pull/1/merge', secrets)).toMatch(
    /Risk high[\s\S]*```\ncheckout\.py:3/,
  );
  const { run } = actor(server, () => project, await tokenFor(server, { person: 'ada' }));
  expect(await run('read', 'cart.py')).toMatch(/branch stable at[\s\S]*def total\(prices\):/);
});

test('a run for a force push takes the branch back, and a late run for an older push does not', async () => {
  const [before, older] = ['stable', 'stable^'].map((name) => git(origin, 'rev-parse', name));
  git(origin, 'update-ref', 'refs/heads/stable', older);
  const sync = (push) => runWorkflow('push', 'refs/heads/stable', secrets, push);
  expect(await sync({})).toContain('No source was stored');
  expect(await sync({ forced: true, before })).toContain(`stable at ${older.slice(0, 8)}`);
});

test('with no secrets, as for a fork, it reviews on the local server and downloads no model', async () => {
  const asked = [];
  const hub = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(404).end();
  });
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  const HF_ENDPOINT = `http://127.0.0.1:${hub.address().port}`;
  const settings = { SHEAF_URL: '', SHEAF_TOKEN: '', SHEAF_EMBEDDING_MODEL: undefined, HF_ENDPOINT };
  expect(await runWorkflow('pull_request', 'refs/pull/1/merge', settings)).toContain('Risk high');
  // A lasting link would have sent the history to memory by now.
  await sleep(3000);
  hub.close();
  expect(asked).toEqual([]);
});

test("a read-only token reviews its own checkout, and changes nothing on the team's server", async () => {
  const SHEAF_TOKEN = await tokenFor(server, { person: 'guest', role: 'reader' });
  const cwd = writeFiles(
    checkOut('refs/heads/stable'),
    '--- cart.py\ndef sum_of(prices):\n    return sum(prices)',
  );
  const laptop = newMachine({});
  const review = await laptop.text(['review'], { cwd, env: { ...secrets, SHEAF_TOKEN } });
  // The team's token has not become the local server's.
  expect(await laptop.json(['project', 'list'])).toHaveProperty('projects');
  expect(review).toMatch(/^1 file against \w+\. Risk high[\s\S]*checkout\.py/);
  expect(await (await server.fetch(`/api/projects/${project}/checkouts`)).text()).not.toContain(cwd);
});

test('the checkouts of past runs do not pile up', async () => {
  const headers = { authorization: `Bearer ${secrets.SHEAF_TOKEN}` };
  const body = { root: '/work', branch: null, commit: null, base: null, snapshot: 's', set: [], remove: [] };
  for (let run = 0; run < LIMITS.ciCheckouts + 3; run += 1) {
    await server.fetch(`/api/projects/runs/checkouts/${String(run).padStart(16, '0')}`, {
      method: 'PUT',
      body,
      headers,
    });
  }
  expect((await (await server.fetch('/api/projects/runs/checkouts')).json()).checkouts).toHaveLength(
    LIMITS.ciCheckouts,
  );
});
