import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { git, makeRepo, scratchFolder, writeFiles } from '../support/folders';
import { CLI, installation } from '../support/sheaf';

const sheaf = installation();
const sync = (folder, ...flags) => sheaf.json(['sync', folder, ...flags]);
const callers = (project, target, cwd?) => sheaf.tool(project, 'graph', { relation: 'callers', target, cwd });
const outline = (project, path) => sheaf.tool(project, 'read', { paths: [path] });
const checkoutsOf = async (project) =>
  (await (await sheaf.fetch(`/api/projects/${project}/checkouts`)).json()).checkouts;

const PAIR = `
  --- lib.ts
  export function greet() {}
  --- app.ts
  import { greet } from './lib'
  export function start() { greet() }
`;

beforeAll(() => sheaf.up(scratchFolder()));
afterAll(() => sheaf.stop());

test('a new file satisfies the import of an unchanged one, and no symbol outlives its file', async () => {
  const repo = makeRepo(`
    --- app.ts
    import { greet } from './lib'
    export function start() { greet() }
  `);
  const { project } = await sync(repo);
  const callees = () => sheaf.tool(project, 'graph', { relation: 'callees', target: 'start' });
  expect(await callees()).not.toContain('lib.ts');
  writeFileSync(join(repo, 'lib.ts'), 'export function greet() {}\n');
  expect(await sync(repo)).toMatchObject({ changed: ['lib.ts'], parsed: 1 });
  expect(await callees()).toContain('lib.ts');
  renameSync(join(repo, 'lib.ts'), join(repo, 'other.ts'));
  expect(await sync(repo)).toMatchObject({ changed: ['other.ts'], removed: ['lib.ts'], parsed: 0 });
  expect(await callees()).not.toMatch(/lib\.ts|other\.ts/);
});

test('two worktrees are one project, each sees its own code, and a reply that had to choose names the branch', async () => {
  const repo = makeRepo(PAIR);
  const worktree = scratchFolder();
  git(repo, 'worktree', 'add', '-b', 'feature', worktree);
  writeFiles(worktree, `--- extra.ts\nimport { greet } from './lib'\nexport function extra() { greet() }`);
  const { project } = await sync(repo);
  expect(await sync(worktree)).toMatchObject({ project, files: 3, parsed: 1 });
  expect(await callers(project, 'greet', worktree)).toContain('extra');
  expect(await callers(project, 'greet', repo)).not.toMatch(/extra|From branch/);
  expect(await callers(project, 'greet')).toContain(`(From branch feature in ${worktree}.)`);

  git(repo, 'worktree', 'remove', '--force', worktree);
  await sync(repo);
  expect(await checkoutsOf(project)).toMatchObject([{ root: repo }]);
});

test('unrelated repos in folders of one name are two projects', async () => {
  const projects = [];
  for (const parent of [scratchFolder(), scratchFolder()]) {
    renameSync(makeRepo(PAIR), join(parent, 'app'));
    projects.push((await sync(join(parent, 'app'))).project);
  }
  expect(projects[0]).toMatch(/^app-/);
  expect(projects[0]).not.toBe(projects[1]);
});

/** Stands between the CLI and the server, and keeps what passes. `hold` can stop a request there. */
async function relay(hold = (_line: string) => false) {
  const seen = [];
  const server = createServer((incoming, outgoing) => {
    const line = `${incoming.method} ${incoming.url}`;
    if (hold(line)) return;
    seen.push(line, JSON.stringify(incoming.headers));
    incoming.on('data', (chunk) => seen.push(String(chunk)));
    const headers = { ...incoming.headers, host: new URL(sheaf.url).host };
    const forwarded = request(sheaf.url + incoming.url, { method: incoming.method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(forwarded);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const env = { SHEAF_URL: `http://127.0.0.1:${server.address().port}`, SHEAF_TOKEN: sheaf.token() };
  return { seen, env, close: () => server.close().closeAllConnections() };
}

test('clones over ssh and https are one project, and neither a password nor a body leaves the machine', async () => {
  const { seen, env, close } = await relay();
  const projects = new Set();
  for (const remote of ['git@example.com:Team/shop.git', 'https://ann:hunter2@example.com/team/shop/']) {
    const repo = makeRepo(`
      --- pay.ts
      export function charge() {
        return 'a literal in a body'
      }
      --- .env
      TOKEN=swordfish
    `);
    git(repo, 'remote', 'add', 'origin', remote);
    projects.add((await sheaf.json(['sync', repo], { env })).project);
  }
  close();
  expect(projects.size).toBe(1);
  expect(seen.join('')).toContain('charge');
  expect(seen.join('')).not.toMatch(/hunter2|swordfish|literal|\.env/);
});

test.each([
  ['a repo', makeRepo],
  ['a plain folder', (fixture) => writeFiles(scratchFolder(), fixture)],
])('in %s, a .gitignore in a subfolder with a ! line gives the files that git sees', async (_, make) => {
  const fixture = `
    --- .gitignore
    *.log
    build/
    --- sub/.gitignore
    *.ts
    !keep.ts
    !wanted.log
    --- sub/keep.ts
    --- sub/drop.ts
    --- sub/wanted.log
    --- other.log
    --- build/out.js
    --- main.ts
  `;
  expect((await sync(make(fixture))).changed).toEqual(git(makeRepo(fixture), 'ls-files').split('\n'));
});

test('a 900 KB file is indexed, and huge and minified ones are named on every sync of every checkout', async () => {
  const repo = makeRepo(PAIR);
  const step = (_, at) => `export function step${at}() {\n  return '${'x'.repeat(160)}'\n}\n`;
  writeFileSync(join(repo, 'large.ts'), Array.from({ length: 4500 }, step).join(''));
  writeFileSync(join(repo, 'huge.ts'), Array.from({ length: 12_000 }, step).join(''));
  writeFileSync(join(repo, 'bundle.js'), 'function a(b){return b+1};'.repeat(4000));
  git(repo, 'add', '.');
  git(repo, 'commit', '-m', 'Grow');
  const skipped = [
    { path: 'bundle.js', reason: 'minified' },
    { path: 'huge.ts', reason: 'over 2 MB' },
  ];
  const first = await sync(repo);
  expect(first.skipped).toEqual(skipped);
  expect(await callers(first.project, 'step4499')).toContain('large.ts:13498');
  expect(await sheaf.text(['sync', repo])).toContain('skipped huge.ts: over 2 MB');
  const worktree = scratchFolder();
  git(repo, 'worktree', 'add', '--detach', worktree);
  expect(await sync(worktree)).toMatchObject({ parsed: 0, skipped });
});

test('the definitions on both sides of a syntax error are there', async () => {
  const repo = makeRepo(`
    --- broken.ts
    export function before() {}
    const = = ) oops;
    export function after() {}
  `);
  expect(await outline((await sync(repo)).project, 'broken.ts')).toMatch(/before.*after/s);
});

test('a BOM, CRLF, UTF-16, Latin-1 and odd paths give the symbols and lines of the clean file', async () => {
  const text = '# Menü\n\ndef café():\n    pass\n\ndef order():\n    café()\n';
  const forms = {
    'bom.py': Buffer.from(`\ufeff${text}`),
    'crlf.py': Buffer.from(text.replaceAll('\n', '\r\n')),
    'utf16le.py': Buffer.from(`\ufeff${text}`, 'utf16le'),
    'utf16be.py': Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    'latin1.py': Buffer.from(text, 'latin1'),
    'crème brûlée.py': Buffer.from(text),
  };
  const repo = makeRepo(`--- clean.py\n${text}`);
  for (const [name, bytes] of Object.entries(forms)) writeFileSync(join(repo, name), bytes);
  const { project } = await sync(repo);
  const clean = await callers(project, 'clean.py#café');
  expect(clean).toMatch(/clean\.py:3.*7.*order|clean\.py:3.*order.*7/s);
  for (const name of Object.keys(forms)) {
    expect((await callers(project, `${name}#café`)).replaceAll(name, 'clean.py')).toBe(clean);
  }
});

test('a symbolic link that leaves the repo or loops is not followed, even where git tracked a folder', async () => {
  const outside = writeFiles(scratchFolder(), '--- inner.ts\nexport function outsider() {}');
  const repo = makeRepo('--- main.ts\n--- was-folder/inner.ts\n');
  rmSync(join(repo, 'was-folder'), { recursive: true });
  symlinkSync(outside, join(repo, 'was-folder'));
  symlinkSync(join(outside, 'inner.ts'), join(repo, 'file.ts'));
  symlinkSync('.', join(repo, 'loop'));
  symlinkSync('self', join(repo, 'self'));
  expect((await sync(repo)).changed).toEqual(['main.ts']);
});

test("a submodule's files belong to the checkout, and a nested repo is named and left out", async () => {
  const repo = makeRepo(`--- app.ts\nimport { greet } from './part/lib'\nexport function run() { greet() }`);
  git(repo, '-c', 'protocol.file.allow=always', 'submodule', 'add', makeRepo(PAIR), 'part');
  git(repo, 'commit', '-m', 'Add a part');
  renameSync(makeRepo(PAIR), join(repo, 'nested'));
  const { project, changed, skipped } = await sync(repo);
  expect(changed).toEqual(['.gitmodules', 'app.ts', 'part/app.ts', 'part/lib.ts']);
  expect(skipped).toEqual([{ path: 'nested/', reason: 'a checkout of its own' }]);
  expect(await callers(project, 'greet')).toContain('run');
  expect(await sheaf.tool(project, 'review', {})).not.toContain('part/');
});

test('a subfolder that is off is left out', async () => {
  const repo = makeRepo('--- main.ts\n--- private/plan.ts\n--- private-not.ts\n');
  await sheaf.text(['off', join(repo, 'private')]);
  expect((await sync(repo)).changed).toEqual(['main.ts', 'private-not.ts']);
});

test('a file that is gone or unreadable does not stop the sync', async () => {
  const repo = makeRepo(`${PAIR}--- gone.ts\n  --- locked.ts\n`);
  rmSync(join(repo, 'gone.ts'));
  chmodSync(join(repo, 'locked.ts'), 0);
  const isLocked = (() => {
    try {
      return !readFileSync(join(repo, 'locked.ts'));
    } catch {
      return true;
    }
  })();
  // Root can read anything.
  expect(await sync(repo)).toMatchObject(
    isLocked
      ? { changed: ['app.ts', 'lib.ts'], skipped: [{ path: 'locked.ts', reason: "can't be read (EACCES)" }] }
      : { changed: ['app.ts', 'lib.ts', 'locked.ts'] },
  );
});

test('files that change or vanish between the scan and the parse are stored as they then are', async () => {
  const repo = makeRepo(
    '--- a.ts\nfunction twin() {}\n--- b.ts\nfunction twin() {}\n--- c.ts\nfunction brief() {}',
  );
  const { env, close } = await relay((line) => {
    if (!line.endsWith('/facts/missing')) return false;
    writeFileSync(join(repo, 'a.ts'), 'function newer() {}\n');
    rmSync(join(repo, 'c.ts'), { force: true });
    return false;
  });
  const { project, changed } = await sheaf.json(['sync', repo], { env }).finally(close);
  expect(changed).toEqual(['a.ts', 'b.ts']);
  expect(await outline(project, 'a.ts')).toContain('newer');
  expect(await outline(project, 'b.ts')).toContain('twin');
});

test('after a sync is killed half way, queries see the last whole snapshot and the next sync resumes', async () => {
  const repo = makeRepo(PAIR);
  const { project } = await sync(repo);
  writeFiles(
    repo,
    `--- app.ts\n--- next.ts\nimport { greet } from './lib'\nexport function next() { greet() }`,
  );
  const { env, close } = await relay((line) => line.startsWith('PUT') && child.kill('SIGKILL'));
  const child = spawn(process.execPath, [CLI, 'sync', repo], { env: { ...sheaf.env, ...env } });
  await once(child, 'exit').finally(close);
  expect(await callers(project, 'greet')).toContain('start');
  expect(await callers(project, 'greet')).not.toContain('next');
  expect(await sync(repo)).toMatchObject({ changed: ['app.ts', 'next.ts'], parsed: 0 });
  expect(await callers(project, 'greet')).toContain('next');
});

test('several syncs of one checkout at once all succeed, and agree', async () => {
  const repo = makeRepo(PAIR);
  await Promise.all([sync(repo), sync(repo)]);
  writeFiles(repo, `--- more.ts\nimport { greet } from './lib'\nexport function more() { greet() }`);
  const [{ project }] = await Promise.all([sync(repo), sync(repo), sync(repo)]);
  expect(await callers(project, 'greet')).toMatch(/start.*more/s);
  expect(await sync(repo)).toMatchObject({ files: 3, changed: [] });
});

test('--rebuild parses everything again, and a damaged state file costs nothing', async () => {
  const repo = makeRepo(PAIR);
  const { project } = await sync(repo);
  rmSync(join(repo, 'app.ts'));
  expect(await sync(repo, '--rebuild')).toMatchObject({ files: 1, parsed: 1, removed: ['app.ts'] });
  const [{ id }] = await checkoutsOf(project);
  writeFileSync(join(sheaf.home, 'checkouts', `${id}.json`), '{"rows": [');
  expect(await sync(repo)).toMatchObject({ files: 1, parsed: 0 });
  expect(await callers(project, 'greet')).not.toContain('start');
});

test('equal content is parsed by the name of its file', async () => {
  const repo = makeRepo('--- Makefile\nbuild:\n\tcc main.c\n--- NOTES\nbuild:\n\tcc main.c');
  const { project, parsed } = await sync(repo);
  expect(parsed).toBe(2);
  expect(await outline(project, 'Makefile')).toContain('build');
});

test('without a link, review compares the last sync with HEAD', async () => {
  const repo = makeRepo(PAIR);
  writeFileSync(join(repo, 'lib.ts'), 'export function welcome() {}\n');
  const { project } = await sync(repo);
  expect(await sheaf.tool(project, 'review', {})).toMatch(/greet/);
  await expect(sheaf.tool(project, 'review', { base: 'main' })).rejects.toThrow('needs a link');
});

test('status counts the graph and shows the link', async () => {
  const repo = makeRepo(`${PAIR}--- tool.py\n  def main(): pass`);
  mkdirSync(join(repo, 'inner'));
  await sync(repo);
  const text = await sheaf.text(['status'], { cwd: join(repo, 'inner') });
  expect(text).toContain('3 files, 6 nodes, 5 edges, 0 tests');
  expect(text).toContain('typescript 2, python 1');
  expect(text).toMatch(/Link +closed/);
});

test('a debounce that is no number is wrong usage', async () => {
  const { status, stderr } = await sheaf.run(['sync', '--watch', '--debounce', 'soon']);
  expect(status).toBe(2);
  expect(stderr).toContain('whole number of milliseconds');
});
