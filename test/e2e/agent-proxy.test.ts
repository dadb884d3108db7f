import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { git, makeRepo, scratchFolder } from '../support/folders';
import { mockProvider } from '../support/provider';
import { installation } from '../support/sheaf';

// `install --proxy`, and how `off` holds for the model calls that it sends through Sheaf.

const SHOP = '--- price.ts\nexport function price() {}';

const provider = await mockProvider();
const sheaf = installation(provider.settings);
beforeAll(async () => {
  mkdirSync(join(sheaf.env.HOME, '.claude'));
  writeFileSync(join(sheaf.env.HOME, '.claude/settings.json'), '{}');
  await sheaf.up();
});
afterAll(() => sheaf.stop().finally(provider.close));

async function proxyMode(baseUrl, headers, system = 'Be brief.') {
  const body = JSON.stringify({ model: 'm', system, messages: [{ role: 'user', content: 'Hello' }] });
  const sent = { method: 'POST', headers: { 'x-api-key': 'made-up', ...headers }, body };
  const response = await fetch(`${baseUrl}/v1/messages`, sent);
  expect(response.status).toBe(200);
  return response.headers.get('x-sheaf-mode');
}

test('a session in a folder that is off passes through the proxy untouched', async () => {
  await sheaf.text(['install', 'claude-code', '--proxy']);
  const { env } = JSON.parse(readFileSync(join(sheaf.env.HOME, '.claude/settings.json'), 'utf8'));
  const cwd = scratchFolder();
  const modeOfSession = async () => {
    const input = JSON.stringify({ hook_event_name: 'SessionStart', cwd, session_id: 'proxied' });
    await sheaf.text(['hook', '--host', 'claude-code'], { input });
    return proxyMode(env.ANTHROPIC_BASE_URL, { 'x-claude-code-session-id': 'proxied' });
  };
  await sheaf.text(['off', cwd]);
  expect(await modeOfSession()).toBe('off');
  await sheaf.text(['on', cwd]);
  expect(await modeOfSession()).toBe('memory');
});

test('off holds for the proxy by a header, a running session or the folder that an agent states', async () => {
  const { token } = await sheaf.json(['token', 'create', 'app', '--proxy-only']);
  const { token: own } = await sheaf.json(['token', 'create', '--proxy-only']);
  const repo = makeRepo(SHOP);
  const worktree = join(scratchFolder(), 'tree');
  git(repo, 'worktree', 'add', worktree);
  const [app, agent] = [token, own].map((each) => `${sheaf.url}/k/${each}`);
  await proxyMode(agent, { 'x-sheaf-session': 'running', 'x-sheaf-cwd': repo });
  const modes = () =>
    Promise.all([
      proxyMode(app, { 'x-sheaf-cwd': join(repo, 'src') }),
      proxyMode(agent, { 'x-sheaf-cwd': worktree }),
      proxyMode(agent, { 'x-sheaf-session': 'running' }),
      proxyMode(agent, {}, ` - Primary working directory: ${repo}\n - Is a git repository: true`),
      proxyMode(agent, {}, `<environment_context><cwd>${repo}</cwd>`),
    ]);
  await sheaf.text(['off', repo]);
  expect(await modes()).toEqual(Array(5).fill('off'));
  expect(await proxyMode(agent, { 'x-sheaf-cwd': `${repo}-other` })).toBe('memory');
  await sheaf.text(['on', repo]);
  expect(await modes()).toEqual(Array(5).fill('memory'));
});

test("--proxy points an enrolled repo at its team's server, which holds to off", async () => {
  const laptop = installation();
  onTestFinished(() => laptop.stop());
  const cwd = makeRepo(`${SHOP}\n--- .gitignore\n.claude/settings.local.json`.replace(/^ +/gm, ''));
  const { token } = await sheaf.json(['token', 'create', 'ann']);
  const logins = { tokens: { [sheaf.url]: token }, enrolled: { [join(cwd, '.git')]: sheaf.url } };
  writeFileSync(join(laptop.home, 'logins.json'), JSON.stringify(logins));
  await laptop.text(['install', 'claude-code', '--proxy', '--scope', 'project'], { cwd });
  const baseUrl = JSON.parse(readFileSync(join(cwd, '.claude/settings.local.json'), 'utf8')).env
    .ANTHROPIC_BASE_URL;
  expect(baseUrl).toContain(`${sheaf.url}/k/`);
  expect(await proxyMode(baseUrl, { 'x-sheaf-cwd': cwd })).toBe('memory');

  await laptop.text(['off'], { cwd });
  expect(await proxyMode(baseUrl, { 'x-sheaf-cwd': cwd })).toBe('off');
  const input = JSON.stringify({ hook_event_name: 'SessionStart', cwd, session_id: 'at-work' });
  await laptop.text(['hook', '--host', 'claude-code'], { input });
  expect(await proxyMode(baseUrl, { 'x-claude-code-session-id': 'at-work' })).toBe('off');

  await laptop.text(['uninstall'], { cwd });
  expect((await fetch(`${baseUrl}/v1/models`)).status).toBe(401);
});

test('only --proxy sets a base URL, with a token that opens nothing else; --purge leaves nothing behind', async () => {
  const settings = join(sheaf.env.HOME, '.claude/settings.json');
  await sheaf.text(['install', 'claude-code', 'codex', '--proxy']);
  const installed = readFileSync(settings, 'utf8');
  const [, token] = JSON.parse(installed).env.ANTHROPIC_BASE_URL.split(`${sheaf.url}/k/`);
  expect((await sheaf.fetch('/api/projects', { headers: { authorization: `Bearer ${token}` } })).status).toBe(
    403,
  );
  await sheaf.text(['install', 'claude-code', '--proxy']);
  expect(readFileSync(settings, 'utf8')).toBe(installed);

  const repo = makeRepo(SHOP);
  const { stderr } = await sheaf.run(['install', 'claude-code', '--proxy', '--scope', 'project'], {
    cwd: repo,
  });
  expect(stderr).toContain('visible to git');
  expect(existsSync(join(repo, '.claude/settings.local.json'))).toBe(false);

  await sheaf.text(['uninstall', '--purge']);
  expect([existsSync(sheaf.home), readFileSync(settings, 'utf8')]).toEqual([false, '{}']);
  await expect(fetch(`${sheaf.url}/healthz`)).rejects.toThrow();
});
