import { LIMITS } from '../../../worker/core/limits';
import { SETTINGS_FILE } from '../../home/places';
import { shortHash } from '../../system/short-hash';
import type { Checkout } from '../checkout';
import { gitBytes } from '../git';
import { type Blob, listTreeEntries } from '../history';
import { readSettings } from '../settings-file';
import { servesCommitted } from '../source/committed';
import { readOffPrefixes } from '../walk';

/** What decides which files of a commit are stored. */
interface Rules {
  /** Two clones that would store the same files of a commit have the same id. */
  id: string;
  admits(path: string): boolean;
}

/** The checkout's own `exclude` and folders that are off, and the commit's `exclude`, which may be newer than what is checked out. */
export async function readRules(checkout: Checkout, commit: string): Promise<Rules> {
  const name = `${commit}:${SETTINGS_FILE}`;
  const bytes = await gitBytes(checkout.root, ['cat-file', 'blob', name]);
  const committed = bytes ? readSettings(name, bytes).exclude : [];
  const lists = [checkout.settings.exclude, committed];
  const tests = lists.map((exclude) =>
    servesCommitted({ ...checkout, settings: { ...checkout.settings, exclude } }),
  );
  const off = readOffPrefixes(checkout.root).map((prefix) => `/${prefix}`);
  return {
    id: shortHash(JSON.stringify([...new Set([...lists.flat(), ...off])].sort())),
    admits: (path) => tests.every((test) => test(path)),
  };
}

/** What some rules admit of a commit. */
export interface Tree {
  hash: string;
  /** The id of the rules. */
  rules: string;
  /** Regular files. Symbolic links have no text of their own. */
  blobs: Blob[];
  submodules: string[];
}

export async function listTree(root: string, commit: string, rules: Rules): Promise<Tree> {
  const { blobs, submodules } = await listTreeEntries(root, commit);
  return {
    hash: commit,
    rules: rules.id,
    blobs: [...blobs].filter(([path]) => rules.admits(path)),
    submodules: submodules.filter((path) => rules.admits(`${path}/`)).slice(0, LIMITS.storedSubmodules),
  };
}
