import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { git, makeRepo, scratchFolder, writeFiles } from '../../support/folders';
import { CLI, installation } from '../../support/sheaf';

const APP_DATA = process.platform === 'darwin' ? 'Library/Application Support' : '.config';

/** For each host: its file, its table of servers, and the key of a remote server's URL. */
const HOSTS = {
  'claude-code': ['.claude.json', 'mcpServers', 'url'],
  cursor: ['.cursor/mcp.json', 'mcpServers', 'url'],
  windsurf: ['.codeium/windsurf/mcp_config.json', 'mcpServers', 'serverUrl'],
  vscode: [`${APP_DATA}/Code/User/mcp.json`, 'servers', 'url'],
  'claude-desktop': [`${APP_DATA}/Claude/claude_desktop_config.json`, 'mcpServers', undefined],
  opencode: ['.config/opencode/opencode.jsonc', 'mcp', 'url'],
  codex: ['.codex/config.toml', 'mcp_servers', 'url'],
  gemini: ['.gemini/settings.json', 'mcpServers', 'httpUrl'],
  zed: ['.config/zed/settings.json', 'context_servers', 'url'],
};

// Writing a URL asks nothing of the server behind it.
const REMOTE = { SHEAF_URL: 'http://127.0.0.1:1', SHEAF_TOKEN: 'secret-token' };

/** A machine on whose PATH no agent is found. */
const machine = (settings = {}) => installation({ PATH: '', ...settings });

function furnish(home) {
  for (const [file, key] of Object.values(HOSTS)) {
    const json = `// mine\n{\n    "${key}": {\n        "other": {"command": "x"}, // keep\n    },\n}`;
    writeFiles(
      home,
      `--- ${file}\n${file.endsWith('.toml') ? `# mine\n[${key}.other]\ncommand = "x"` : json}`,
    );
  }
  const hooks = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}';
  writeFiles(home, `--- .claude/settings.json\n${hooks}\n--- .codex/AGENTS.md\nBe brief.`);
}

function contents(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = paths.filter((path) => !path.startsWith('.git/') && statSync(join(folder, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
}

function settingsAt(folder, file) {
  const text = readFileSync(join(folder, file), 'utf8');
  return file.endsWith('.toml') ? parseToml(text) : parseJsonc(text);
}

test('all nine are found and set up; a dry run and a second run change nothing; uninstall restores every byte', async () => {
  const sheaf = machine();
  const home = sheaf.env.HOME;
  furnish(home);
  const before = contents(home);
  expect(await sheaf.text(['install', '--dry-run'])).toContain('would update ~/.cursor/mcp.json');
  expect([contents(home), contents(sheaf.home)]).toEqual([before, {}]);

  expect(await sheaf.text(['install'])).toContain("Approve Sheaf's hooks");
  for (const [file, key] of Object.values(HOSTS)) {
    const { other, sheaf: entry } = settingsAt(home, file)[key];
    expect(other).toEqual({ command: 'x' });
    expect([entry.command, entry.args].flat().slice(0, 5)).toEqual([
      process.execPath,
      CLI,
      'mcp',
      '--home',
      sheaf.home,
    ]);
  }
  const { hooks, env } = settingsAt(home, '.claude/settings.json');
  expect(Object.keys(hooks).sort()).toEqual([
    'PreCompact',
    'PreToolUse',
    'SessionEnd',
    'SessionStart',
    'Stop',
  ]);
  expect([hooks.Stop.length, hooks.Stop[0].hooks[0].command, env]).toEqual([2, 'say done', undefined]);
  expect(contents(home)['.codex/AGENTS.md']).toMatch(/^Be brief\.\n\n.*get_project_context/s);

  const installed = contents(home);
  await sheaf.text(['install']);
  await sheaf.text(['uninstall', '--dry-run', '--purge']);
  expect(contents(home)).toEqual(installed);
  await sheaf.text(['uninstall']);
  expect(contents(home)).toEqual(before);
});

test('with SHEAF_URL each host gets the URL in its own spelling, in a file that only its owner reads', async () => {
  const sheaf = machine();
  furnish(sheaf.env.HOME);
  await sheaf.text(['install']);
  await sheaf.text(['install'], { env: REMOTE });
  for (const [file, key, urlKey] of Object.values(HOSTS)) {
    const entry = settingsAt(sheaf.env.HOME, file)[key].sheaf;
    expect('command' in entry).toBe(urlKey === undefined);
    if (!urlKey) continue;
    expect(entry[urlKey]).toBe('http://127.0.0.1:1/mcp');
    expect(entry.headers ?? entry.http_headers).toEqual({ Authorization: 'Bearer secret-token' });
    expect(statSync(join(sheaf.env.HOME, file)).mode & 0o777).toBe(0o600);
  }
});

test("no token lands in a project's files, or in settings that link into a repo of dotfiles", async () => {
  const sheaf = installation(REMOTE);
  const repo = makeRepo('--- cursor.json\n{}');
  mkdirSync(join(sheaf.env.HOME, '.cursor'));
  symlinkSync(join(repo, 'cursor.json'), join(sheaf.env.HOME, '.cursor/mcp.json'));
  expect(await sheaf.text(['install', 'cursor'])).toContain('holds no token');
  const hosts = ['claude-code', 'cursor', 'vscode', 'opencode', 'codex', 'gemini', 'zed'];
  await sheaf.text(['install', ...hosts, '--scope', 'project'], { cwd: repo });
  expect(JSON.stringify(contents(repo))).not.toContain('secret-token');
  expect(settingsAt(repo, '.codex/config.toml').mcp_servers.sheaf.bearer_token_env_var).toBe('SHEAF_TOKEN');

  // From another folder, and the shared passage goes with its last reader.
  await sheaf.text(['uninstall', 'codex']);
  expect(contents(repo)['AGENTS.md']).toContain('## Sheaf');
  await sheaf.text(['uninstall']);
  expect(git(repo, 'status', '--porcelain')).toBe('');
});

test("a file that won't parse is named and left alone, and the other hosts are still set up", async () => {
  const sheaf = machine();
  const home = writeFiles(sheaf.env.HOME, '--- .cursor/mcp.json\n{"mcpServers": {');
  const { status, stderr } = await sheaf.run(['install', 'cursor', 'gemini']);
  expect([status, stderr]).toEqual([
    1,
    expect.stringContaining(`${home}/.cursor/mcp.json is not valid JSON`),
  ]);
  expect(contents(home)['.cursor/mcp.json']).toBe('{"mcpServers": {\n');
  expect(settingsAt(home, '.gemini/settings.json').mcpServers.sheaf.args).toContain('mcp');
  expect((await sheaf.run(['uninstall'])).status).toBe(0);
});

test("installing again applies the new options, and keeps the person's own keys in the entry", async () => {
  const sheaf = machine();
  const home = writeFiles(
    sheaf.env.HOME,
    '--- .claude.json\n{"mcpServers": {"sheaf": {"command": "old", "alwaysLoad": false}}}',
  );
  await sheaf.text(['install', 'claude-code', '--recall']);
  expect(settingsAt(home, '.claude.json').mcpServers.sheaf).toMatchObject({
    command: process.execPath,
    alwaysLoad: false,
  });
  expect(settingsAt(home, '.claude/settings.json').hooks.UserPromptSubmit).toHaveLength(1);
  await sheaf.text(['install', 'claude-code', '--no-hooks']);
  expect(existsSync(join(home, '.claude/settings.json'))).toBe(false);
});

test.each([
  [['install'], 1, 'Found no coding agent'],
  [['install', 'emacs'], 2, 'claude-code, cursor'],
  [['install', 'cursor', '--proxy'], 1, '--proxy sets up claude-code'],
  [['install', 'cursor', '--scope', 'project'], 1, 'no project'],
  [['uninstall', 'cursor', '--purge'], 2, 'every agent'],
])('%j is refused', async (args, expected, words) => {
  const { status, stderr } = await machine().run(args);
  expect([status, stderr]).toEqual([expected, expect.stringContaining(words)]);
});

test("--purge keeps what is not Sheaf's in a shared folder", async () => {
  const shared = scratchFolder();
  writeFileSync(join(shared, 'thesis.txt'), 'mine');
  const sheaf = machine({ SHEAF_HOME: shared });
  await sheaf.text(['install', 'zed']);
  expect(await sheaf.text(['uninstall', '--purge'])).toContain('thesis.txt');
  expect(contents(shared)).toEqual({ 'thesis.txt': 'mine' });
});

test("a project's URL is that of the server that it is enrolled with", async () => {
  const sheaf = machine();
  const repo = makeRepo('--- a.ts\n');
  const url = REMOTE.SHEAF_URL;
  const logins = { tokens: { [url]: 'secret-token' }, enrolled: { [join(repo, '.git')]: url } };
  writeFileSync(join(sheaf.home, 'logins.json'), JSON.stringify(logins));
  await sheaf.text(['install', 'cursor', '--scope', 'project', '--transport', 'http'], { cwd: repo });
  expect(readFileSync(join(repo, '.cursor/mcp.json'), 'utf8')).toContain(`${url}/mcp`);
});
