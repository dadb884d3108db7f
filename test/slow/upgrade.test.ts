import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { VERSION } from '../../worker/core/version';
import { makeRepo, scratchFolder } from '../support/folders';
import { runProgram } from '../support/programs';
import { installation, ROOT } from '../support/sheaf';

/** The main script of a copy of the built CLI that calls itself `version`. */
function copyAs(version) {
  const root = scratchFolder();
  cpSync(join(ROOT, 'dist/cli'), join(root, 'dist/cli'), { recursive: true });
  const shared = readdirSync(join(ROOT, 'dist')).filter((name) => name !== 'cli');
  for (const path of [
    'package.json',
    'wrangler.toml',
    'node_modules',
    'migrations',
    ...shared.map((name) => `dist/${name}`),
  ]) {
    symlinkSync(join(ROOT, path), join(root, path));
  }
  for (const name of readdirSync(join(root, 'dist/cli')).filter((file) => file.endsWith('.js'))) {
    const path = join(root, 'dist/cli', name);
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll(`"${VERSION}"`, `"${version}"`));
  }
  return join(root, 'dist/cli/main.js');
}

test('an older background server is replaced on its port, with its data and links, and a newer one never is', async () => {
  const sheaf = installation();
  onTestFinished(() => sheaf.stop());
  const repo = makeRepo('--- a.ts\nexport function price() {}');
  const olderScript = copyAs(`${VERSION}-alpha`);
  const older = async (...args) =>
    JSON.parse(
      (await runProgram(process.execPath, [olderScript, ...args, '--json'], { cwd: repo, env: sheaf.env }))
        .stdout,
    );

  await older('up', '--allow-edit');
  await older('remember', 'Prices are stored in cents.');
  const before = await older('status');
  const after = await sheaf.json(['status'], { cwd: repo });
  expect(after.server.pid).not.toBe(before.server.pid);
  expect(after).toMatchObject({
    server: { url: before.server.url },
    checkout: { linked: true, editable: true },
  });
  expect(await sheaf.text(['memory', 'list'], { cwd: repo })).toContain('in cents');

  expect((await older('status')).server.pid).toBe(after.server.pid);
});
