import { realpathSync, statSync } from 'node:fs';
import { SheafError, validate } from '../../worker/core/errors';
import { machineId } from '../home/home';
import { isFolder } from '../system/paths';
import { shortHash } from '../system/short-hash';
import { nameByFolder, nameByRemote, nameByRootCommit } from './derived-names';
import { settleProject } from './folder-records';
import { findTop, git, keepFetchesOutOf } from './git';
import { loadSettings, type RepoSettings } from './settings';
import { findSyncTime } from './state';

/** One working tree of a project on this machine. */
export interface Checkout {
  id: string;
  root: string;
  project: string;
  /** Its project when neither a flag nor SHEAF_PROJECT names one. */
  ownProject: string;
  /** The name that a new clone of its remote would ask for, unless `.sheaf.json` settles that. */
  remoteName?: string;
  isRepo: boolean;
  settings: RepoSettings;
}

/** A plain name is known to be good without zod, which is slow to load. */
async function checkName(name: string | undefined): Promise<string | undefined> {
  if (name === undefined || /^\w[\w.-]{0,99}$/.test(name)) return name;
  return validate((await import('../../worker/core/names')).ProjectName, name, 'project name');
}

export function checkoutId(project: string, root: string): string {
  return shortHash(`${machineId()} ${project} ${root}`, 16);
}

/** The name that this very folder was synced under: the one that it has now, or one from an earlier step in git. */
async function findSyncedName(root: string, derived: string): Promise<string | undefined> {
  const { birthtimeMs } = statSync(root);
  const names = [derived, await nameByRootCommit(root), nameByFolder(root)];
  return names.find((name) => name && (findSyncTime(checkoutId(name, root)) ?? 0) > birthtimeMs);
}

/** The checkout that holds `folder`. */
export async function findCheckout(folder: string, chosenProject?: string): Promise<Checkout> {
  if (!isFolder(folder)) {
    throw new SheafError('not_found', `${folder} is not a folder. Give the folder that holds the code.`);
  }
  const [top, config = ''] = await Promise.all([
    findTop(folder),
    git(folder, 'config', '--get-regexp', '^remote\\..*\\.(url|promisor)$'),
  ]);
  const root = realpathSync.native(top ?? folder);
  if (top && /^\S+\.promisor true$/m.test(config)) keepFetchesOutOf(root);
  const settings = await loadSettings(root);
  const chosen = await checkName(chosenProject ?? (process.env.SHEAF_PROJECT || undefined));

  const remotes = top ? config.split('\n').filter((line) => /^\S+\.url /.test(line)) : [];
  const remoteName = nameByRemote(
    remotes.find((line) => line.startsWith('remote.origin.url ')) ?? remotes[0] ?? '',
  );
  const derived = remoteName ?? (top && (await nameByRootCommit(root))) ?? nameByFolder(root);
  const sighting = { root, derived, hasRemote: remoteName !== undefined };
  const settled = await settleProject(sighting, () => findSyncedName(root, derived));
  const ownProject = settings.project ?? settled;
  const project = chosen ?? ownProject;
  return {
    id: checkoutId(project, root),
    root,
    project,
    ownProject,
    remoteName: settings.project ? undefined : remoteName,
    isRepo: top !== undefined,
    settings,
  };
}
