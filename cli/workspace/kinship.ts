import { isDerivedName } from '../../worker/core/project-names';
import { git } from '../checkout/git';
import { scan } from '../checkout/scan';
import { listFiles } from '../checkout/walk';
import type { Workspace } from '.';

const SAMPLED_FILES = 40;

async function sharesMostFiles({ checkout, project }: Workspace): Promise<boolean> {
  const paths = [...(await listFiles(checkout)).files];
  const step = Math.ceil(paths.length / SAMPLED_FILES);
  const sample = paths.filter((_, at) => at % step === 0);
  const { files } = await scan(checkout.root, sample, new Map());
  const keys = [...new Set(Array.from(files.values(), ({ key }) => key))];
  return (await project.holdings(keys)).missing.length < keys.length / 2;
}

/** Whether the project that a folder is visiting has code, and this folder is not another copy of it. */
export async function holdsOtherCode(workspace: Workspace): Promise<boolean> {
  const { checkout, project } = workspace;
  const synced = await project.checkouts();
  if (synced.length === 0 || synced.some(({ id }) => id === checkout.id)) return false;
  // It is another repo's own project, however alike a template has made the two.
  if (isDerivedName(project.name)) return true;
  const commits = new Set(
    synced.flatMap(({ commit }) => (commit && /^[0-9a-f]+$/.test(commit) ? commit : [])),
  );
  const held = await git(
    checkout.root,
    'rev-list',
    '--no-walk',
    '--ignore-missing',
    '--missing=allow-any',
    ...commits,
    '--',
  );
  return !held && !(await sharesMostFiles(workspace));
}
