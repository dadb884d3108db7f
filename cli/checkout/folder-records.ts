import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { homePath, readPrivateJson, writePrivate } from '../home/home';
import { moveEnrolment } from '../home/logins';
import { findRepoTop, identifyRepo } from '../home/places';
import { listFolder } from '../system/paths';
import { shortHash } from '../system/short-hash';
import { nameOf } from './derived-names';

// Git's steps change the name that a folder would be given, so the data folder remembers the first one. Nothing
// may be written in the repo, and a folder is known by what the file system keeps through a move.

/** A folder as it is now. */
interface Sighting {
  root: string;
  /** The name that it would get if it were new. */
  derived: string;
  hasRemote: boolean;
}

interface FolderRecord extends Sighting {
  project: string;
  /** The path of its git folder, or its own if it has none. */
  repo: string;
  /** The `inodeOf` of `repo` and of `root`. */
  repoInode: string;
  rootInode: string;
  /** When `git init` or `git clone` made the repo. A move to another disk keeps it, and a plain copy does not. */
  madeAt?: string;
}

type Traits = Omit<FolderRecord, 'project'>;

/** Inodes are reused, so without a time of birth one counts only at its own path. */
function inodeOf(path: string): string {
  const { ino, birthtimeNs } = statSync(path, { bigint: true });
  return `${ino} ${birthtimeNs > 0n ? birthtimeNs : path}`;
}

function traitsOf(sighting: Sighting): Traits {
  const repo = identifyRepo(sighting.root);
  const description = join(repo, 'description');
  const made =
    repo === sighting.root ? undefined : statSync(description, { bigint: true, throwIfNoEntry: false });
  const [repoInode, rootInode] = [inodeOf(repo), inodeOf(sighting.root)];
  return { ...sighting, repo, repoInode, rootInode, madeAt: made?.mtimeNs.toString() };
}

function fileOf({ repoInode }: Traits): string {
  return homePath('folders', `${shortHash(repoInode)}.json`);
}

function readRecords(): FolderRecord[] {
  const names = listFolder(homePath('folders'));
  return names
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readPrivateJson<FolderRecord>(homePath('folders', name)) ?? []);
}

/** Whether a folder that has no record of its own is the one that `record` was about. */
function continues(record: FolderRecord, now: Traits): boolean {
  // `git init` in a plain folder. A clone whose `.git` was thrown away is a template, and starts anew.
  if (record.rootInode === now.rootInode) return !record.hasRemote || record.derived === now.derived;
  // Restored, mounted or cloned again in the same place.
  if (record.repo === now.repo) return record.derived === now.derived;
  // Moved to another disk. A derived name ends in the hash of the remote or of the root commit.
  const isSameRepo = now.madeAt !== undefined && record.madeAt === now.madeAt;
  return isSameRepo && record.derived.slice(-6) === now.derived.slice(-6) && !existsSync(record.repo);
}

/** A new folder where another once stood must not get the project that the other took with it. */
function freshName(now: Traits, records: FolderRecord[]): string {
  const isTaken = records.some(({ project, derived }) => project === now.derived && derived !== now.derived);
  return isTaken && !now.hasRemote ? nameOf(now.derived.slice(0, -7), now.repoInode) : now.derived;
}

/**
 * The project that a folder had when Sheaf first saw it, wherever it was then. `findEarlier` gives that of a
 * folder which has no record because only 0.1.0 has seen it.
 */
export async function settleProject(
  sighting: Sighting,
  findEarlier: () => Promise<string | undefined>,
): Promise<string> {
  const now = traitsOf(sighting);
  const own = readPrivateJson<FolderRecord>(fileOf(now));
  if (own?.repo === now.repo && own.derived === now.derived) return own.project;

  const records = own ? [] : readRecords();
  const before = own ?? records.find((record) => continues(record, now));
  const project = before?.project ?? (await findEarlier()) ?? freshName(now, records);
  if (before && before.repo !== now.repo) moveEnrolment(before.repo, now.repo);
  writePrivate(fileOf(now), JSON.stringify({ ...now, project } satisfies FolderRecord));
  // Another process may just have written the very record that was found.
  if (before && fileOf(before) !== fileOf(now)) rmSync(fileOf(before), { force: true });
  return project;
}

/** Whether `folder` still exists, and is no part of the repo or plain folder at `root`. */
export function isApartFrom(root: string, folder: string): boolean {
  return existsSync(folder) && identifyRepo(findRepoTop(folder) ?? folder) !== identifyRepo(root);
}

/** The projects of the other folders on this machine. */
export function listOtherFoldersProjects(root: string): string[] {
  return readRecords().flatMap((record) => (isApartFrom(root, record.root) ? record.project : []));
}
