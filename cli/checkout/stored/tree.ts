import { SheafError } from '../../../worker/core/errors';
import { LIMITS } from '../../../worker/core/limits';
import { SETTINGS_FILE } from '../../home/places';
import { shortHash } from '../../system/short-hash';
import type { Checkout } from '../checkout';
import { git, gitBytes } from '../git';
import { readSettings } from '../settings-file';
import { servesCommitted } from '../source/committed';
import { readOffPrefixes } from '../walk';

export type Blob = [path: string, oid: string];

/** What decides which files of a commit are stored. */
export interface Rules {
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
  const tree = await git(root, 'ls-tree', '-r', '-z', commit);
  if (tree === undefined) {
    throw new SheafError(
      'unavailable',
      `git can't read ${commit}. Run \`git fsck\` in the checkout to see why.`,
    );
  }
  const entriesOf = (pattern: RegExp): Blob[] =>
    Array.from(tree.matchAll(pattern), ([, oid = '', path = '']): Blob => [path, oid]);
  return {
    hash: commit,
    rules: rules.id,
    blobs: entriesOf(/(?<=^|\0)100\d+ blob (\w+)\t([^\0]+)/g).filter(([path]) => rules.admits(path)),
    submodules: entriesOf(/(?<=^|\0)160000 commit (\w+)\t([^\0]+)/g)
      .flatMap(([path]) => (rules.admits(`${path}/`) ? path : []))
      .slice(0, LIMITS.storedSubmodules),
  };
}
