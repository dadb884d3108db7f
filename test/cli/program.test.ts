import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { EXAMPLES } from '../../cli/commands/examples';
import { loadProgram } from '../../cli/commands/program';
import { shellLine, wordsOf } from '../../cli/system/launcher';
import { complete } from '../../cli/system/terminal/completions';
import { makeRepo, scratchFolder } from '../support/folders';
import { CLI, installation } from '../support/sheaf';

const sheaf = installation();

function everyCommand(command) {
  return [command, ...command.commands.flatMap(everyCommand)];
}

test('every command has examples, and each of them parses', async () => {
  const program = await loadProgram();
  const names = program
    .createHelp()
    .visibleCommands(program)
    .map((command) => command.name());
  expect(names.filter((name) => name !== 'help' && !EXAMPLES[name])).toEqual([]);
  const ran = [];
  for (const line of Object.values(EXAMPLES).flat()) {
    const fresh = await loadProgram();
    for (const command of everyCommand(fresh)) {
      command.exitOverride();
      if (command.commands.length === 0) command.action(() => void ran.push(line));
    }
    await fresh.parseAsync(wordsOf(line.replace(/ [<>].*/, '')), { from: 'user' });
  }
  expect(ran).toEqual(Object.values(EXAMPLES).flat());
});

test('a mistyped command gets a suggestion and status 2', async () => {
  const { status, stderr } = await sheaf.run(['serach', 'x']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('Did you mean search?')]);
});

test.each([
  [['up', '/no/such/folder'], 1, 'not_found'],
  [['graph', 'callers'], 2, 'invalid'],
])('under --json, %j prints its error as JSON', async (args, expected, type) => {
  const { status, stdout } = await sheaf.run([...args, '--json']);
  expect([status, JSON.parse(stdout).error.type]).toEqual([expected, type]);
});

test('there is a stack trace only with --verbose', async () => {
  const frame = /^\s+at /m;
  expect((await sheaf.run(['up', '/no/such/folder'])).stderr).not.toMatch(frame);
  expect((await sheaf.run(['--verbose', 'up', '/no/such/folder'])).stderr).toMatch(frame);
});

test('a pipe gets colour only when it is forced, and NO_COLOR wins', async () => {
  const isColoured = async (env) => (await sheaf.text(['--help'], { env })).includes('\x1b[');
  const settings = [{}, { FORCE_COLOR: '1' }, { FORCE_COLOR: '1', NO_COLOR: '1' }];
  expect(await Promise.all(settings.map(isColoured))).toEqual([false, true, false]);
});

test('a closed pipe is no error', async () => {
  const child = spawn(process.execPath, [CLI, 'completions', 'bash'], { env: sheaf.env });
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [0, null]]);
});

test('Ctrl-C ends a waiting command without a word', async () => {
  const silent = createServer((socket) => socket.on('error', () => {}));
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void silent.close());
  const env = { ...sheaf.env, SHEAF_URL: `http://127.0.0.1:${silent.address().port}`, SHEAF_TOKEN: 't' };
  const child = spawn(process.execPath, [CLI, 'status'], { env, cwd: scratchFolder() });
  await once(silent, 'connection');
  child.kill('SIGINT');
  expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [null, 'SIGINT']]);
});

test("hints and a project's entries say `sheaf` only when that runs this copy", async () => {
  const bin = scratchFolder();
  symlinkSync(CLI, join(bin, 'sheaf'));
  const repo = makeRepo('--- a.ts\n');
  const install = (PATH) =>
    sheaf.text(['install', 'gemini', '--scope', 'project'], { cwd: repo, env: { PATH } });
  expect(await install('')).toContain(`\`${shellLine(['node', CLI])} doctor\``);
  expect(await install(bin)).toContain('`sheaf doctor`');
});

test.each([
  [['unin'], ['uninstall']],
  [
    ['install', 'codex', 'claude-'],
    ['claude-code', 'claude-desktop'],
  ],
  [
    ['install', '--scope', ''],
    ['user', 'project'],
  ],
  [['token', 'create', '--proxy'], ['--proxy-only']],
  [['completions', 'z'], ['zsh']],
  [['read', 'src/'], []],
])('%j completes to %j', async (words, offers) => {
  expect(complete(await loadProgram(), words)).toEqual(offers);
});

test('the bash script completes through the built command', async () => {
  const bin = scratchFolder();
  symlinkSync(CLI, join(bin, 'sheaf'));
  writeFileSync(join(bin, 'script'), await sheaf.text(['completions', 'bash']));
  const line = 'source script; COMP_WORDS=(sheaf install --dr); COMP_CWORD=2; _sheaf; echo $COMPREPLY';
  const env = { PATH: `${bin}:${dirname(process.execPath)}:${process.env.PATH}` };
  expect(execFileSync('bash', ['--norc', '-c', line], { cwd: bin, env, encoding: 'utf8' })).toBe(
    '--dry-run\n',
  );
});

test("any path comes through a hook's shell line as it was", () => {
  const word = fc.string({ unit: fc.constantFrom(...`a/ '"$\`\\;&*é~#\n`), minLength: 1 });
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), (words) => {
      const line = shellLine(['printf', '%s|', ...words], false);
      expect(execFileSync('sh', ['-c', line], { encoding: 'utf8' })).toBe(`${words.join('|')}|`);
      expect(wordsOf(line).slice(2)).toEqual(words);
    }),
    { seed: 8, numRuns: 40 },
  );
});

test('on Windows the line suits cmd, PowerShell and Git Bash alike', () => {
  const words = ['C:\\Program Files\\nodejs\\node.exe', 'C:\\Users\\A B\\sheaf\\main.js', 'hook'];
  expect(shellLine(words, true)).toBe('node "C:/Users/A B/sheaf/main.js" hook');
});
