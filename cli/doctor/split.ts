import { isDerivedName } from '../../worker/core/project-names';
import { type Checkout, checkoutId } from '../checkout/checkout';
import { nameByFolder, nameByRemote, nameOf } from '../checkout/derived-names';
import { isApartFrom, listOtherFoldersProjects } from '../checkout/folder-records';
import { git } from '../checkout/git';
import { findSyncTime } from '../checkout/state';
import { fetchNames, listProjectsUsedAt } from '../client/names';
import { ProjectClient } from '../client/project';
import { listProjects } from '../client/transfer';
import type { Workspace } from '../workspace';
import { type Finding, warning } from './finding';

/** How the names end that came from a root commit of this repo, an amended one too, under any folder's name. */
async function listRootEndings({ root }: Checkout): Promise<string[]> {
  const commits = (await git(root, 'rev-list', '--max-parents=0', '--all', '--reflog')) ?? '';
  return commits
    .split('\n')
    .filter(Boolean)
    .map((commit) => nameOf('', commit));
}

/** The names of the remotes that it has, and of the one that it was cloned from. */
async function listRemoteNames({ root }: Checkout): Promise<(string | undefined)[]> {
  const [remotes = '', clonedFrom = ''] = await Promise.all([
    git(root, 'config', '--get-regexp', '^remote\\..*\\.url$'),
    git(root, 'log', '--walk-reflogs', '--format=%gs', '--grep-reflog=^clone: from ', 'HEAD', '--'),
  ]);
  return [...remotes.split('\n'), clonedFrom.replace('clone: ', '')].map(nameByRemote);
}

/** Whether a project has a checkout in another repo that still exists, such as a sibling made from one template. */
async function livesElsewhere(other: ProjectClient, root: string): Promise<boolean> {
  return (await other.checkouts()).some((synced) => isApartFrom(root, synced.root));
}

/** The other projects that hold what was said in this folder, under a name that it had at some step in git. */
async function findSplits({ checkout, project }: Workspace): Promise<string[]> {
  const { root, remoteName } = checkout;
  const { server } = project;
  const [listed, used, endings, remotes] = await Promise.all([
    listProjects(server),
    listProjectsUsedAt(server, root),
    listRootEndings(checkout),
    listRemoteNames(checkout),
  ]);
  const ofRemote =
    remoteName && (await fetchNames(new ProjectClient(server, remoteName)).catch(() => undefined));
  const neighbours = listOtherFoldersProjects(root);
  const splits: string[] = [];
  for (const name of listed.filter((other) => other !== project.name)) {
    const wasHere = used.includes(name) || findSyncTime(checkoutId(name, root)) !== undefined;
    const wasItsName =
      [nameByFolder(root), ...remotes].includes(name) || endings.some((end) => name.endsWith(end));
    const mayBe = isDerivedName(name) && (wasHere || wasItsName) && !neighbours.includes(name);
    const isRemotes = ofRemote && ofRemote.project === name;
    if (isRemotes || (mayBe && !(await livesElsewhere(new ProjectClient(server, name), root))))
      splits.push(name);
  }
  return splits;
}

export async function checkSplit(workspace: Workspace): Promise<Finding[]> {
  if (workspace.isVisiting) return [];
  const { name } = workspace.project;
  return (await findSplits(workspace)).map((other) =>
    warning(
      'project',
      `This folder uses ${name}, and seems to be the project ${other} too, whose memory it does not see.`,
      `Check with \`sheaf memory list --project ${other}\`, then run \`sheaf project merge ${other} ${name}\`.`,
    ),
  );
}
