import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { git, scratchFolder } from '../support/folders';
import { ROOT } from '../support/sheaf';

const run = promisify(execFile);

/** What a release needs in order to run. It finds its own root by wrangler.toml. */
const KEPT = ['dist', 'node_modules', 'package.json', 'wrangler.toml'];

/** Writes the files of `commit` to a new folder outside the clone, where none of today's packages can be found. */
export async function exportCommit(clone: string, commit: string): Promise<string> {
  const [folder, archive] = [scratchFolder(), join(scratchFolder(), 'source.tar')];
  try {
    git(clone, 'cat-file', '-e', commit);
  } catch (cause) {
    throw new Error(
      `This test builds a release from commit ${commit}, which ${clone} lacks. In a shallow clone, run \`git fetch --unshallow\`.`,
      { cause },
    );
  }
  git(clone, 'archive', '--output', archive, commit);
  await run('tar', ['-xf', archive, '-C', folder]);
  return folder;
}

/** The package of a past release, made by its own build from its own lockfile, and kept for later runs. */
export async function buildRelease(commit: string): Promise<string> {
  const cached = join(ROOT, 'node_modules/.cache/sheaf', `release-${commit}`);
  if (existsSync(cached)) return cached;

  const cwd = await exportCommit(ROOT, commit);
  const flags = ['--prefix', cwd, '--ignore-scripts', '--prefer-offline', '--loglevel=error'];
  await run('npm', ['ci', '--include=dev', ...flags], { cwd });
  await run(process.execPath, ['scripts/prepare.js'], { cwd });
  await run('npm', ['prune', '--omit=dev', ...flags], { cwd });

  // It gets its name last, so that an interrupted run leaves no half of a release to be trusted.
  await mkdir(dirname(cached), { recursive: true });
  const partial = await mkdtemp(`${cached}.part-`);
  for (const name of KEPT)
    await cp(join(cwd, name), join(partial, name), { recursive: true, verbatimSymlinks: true });
  await rename(partial, cached);
  await rm(cwd, { recursive: true });
  return cached;
}
