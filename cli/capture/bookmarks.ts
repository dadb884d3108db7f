import { findCheckout } from '../checkout/checkout';
import { homePath, readPrivateJson, writePrivate } from '../home/home';
import { realPath } from '../system/paths';
import { shortHash } from '../system/short-hash';
import type { Bookmark } from './reader';

/** A transcript on its way to one project of one server. */
interface Route {
  destination: string;
  project: string;
  path: string;
}

/** The checkout that a session's turns belong to. */
interface Home {
  root: string;
  project: string;
  cwd: string;
}

/** Goes up when transcripts are read for more than before, so that each is read again from its start. */
const READER = 2;

function fileOf(...key: unknown[]): string {
  return homePath('bookmarks', `${shortHash(JSON.stringify(key))}.json`);
}

/** Losing one of these files only costs time, because the server stores each turn once. */
function load<Saved>(file: string): Partial<Saved> {
  return readPrivateJson<Saved>(file) ?? {};
}

export function loadBookmark({ destination, project, path }: Route): Bookmark | undefined {
  const { offset = 0, mark, state } = load<Bookmark>(fileOf(READER, destination, project, realPath(path)));
  return Number.isSafeInteger(offset) && offset > 0 && mark && state ? { offset, mark, state } : undefined;
}

export function saveBookmark({ destination, project, path }: Route, bookmark: Bookmark): void {
  writePrivate(fileOf(READER, destination, project, realPath(path)), JSON.stringify(bookmark));
}

/**
 * Where a hook first captured a transcript. An agent may wander into another repo, whose project and server
 * must not get the whole conversation, and a worktree may be gone by the time its session ends.
 */
export async function settleHome(hook: {
  path?: string;
  session?: string;
  cwd: string;
  project?: string;
}): Promise<Home> {
  const file = fileOf('home', hook.path, hook.session, hook.project ?? process.env.SHEAF_PROJECT);
  const saved = load<Home>(file);
  if (saved.root && saved.project && saved.cwd) return saved as Home;
  const { root, project } = await findCheckout(hook.cwd, hook.project);
  const home = { root, project, cwd: hook.cwd };
  if (hook.path) writePrivate(file, JSON.stringify(home));
  return home;
}
