import { SheafError } from '../../worker/core/errors';
import type { Difference } from '../../worker/core/sync';
import { keyOf } from '../parse/source';
import type { Checkout } from './checkout';
import {
  type CommitFiles,
  fetchMissingBlobs,
  listCommitFiles,
  readBlobBatches,
  requireCommit,
  resolveBase,
} from './history';
import type { FileState, SyncState } from './state';
import { type Supply, supplyFacts } from './upload';
import { admits } from './walk';

function requireRepo({ root, isRepo }: Checkout): void {
  if (isRepo) return;
  throw new SheafError(
    'invalid',
    `${root} is not a git repo, so it has no commit to compare with. Name the files.`,
  );
}

/** How the commit that `base` stands for differs from the snapshot. Uploads the facts that this takes. */
export async function compareWithBase(
  checkout: Checkout,
  base: string,
  state: SyncState,
  supply: Supply,
): Promise<Difference> {
  requireRepo(checkout);
  return compareWithCommit(checkout, await resolveBase(checkout.root, base), state, supply);
}

/** The same for both ends of a range, neither of which need be checked out. */
export async function compareWithRange(
  checkout: Checkout,
  { from, to }: { from: string; to: string },
  state: SyncState,
  supply: Supply,
): Promise<[Difference, Difference]> {
  requireRepo(checkout);
  const [start, end] = [await resolveBase(checkout.root, from, to), await requireCommit(checkout.root, to)];
  return [
    await compareWithCommit(checkout, start, state, supply),
    await compareWithCommit(checkout, end, state, supply),
  ];
}

async function compareWithCommit(
  checkout: Checkout,
  commit: string | null,
  { snapshot, files }: SyncState,
  supply: Supply,
): Promise<Difference> {
  const { root } = checkout;
  const { blobs, changed, submodules }: CommitFiles = commit
    ? await listCommitFiles(root, commit)
    : { blobs: new Map(), changed: [], submodules: [] };
  const isNew = (path: string): boolean =>
    !blobs.has(path) && !submodules.some((folder) => path.startsWith(`${folder}/`));
  const difference: Difference = {
    snapshot: snapshot ?? '',
    commit,
    files: [...files.keys()].filter(isNew).map((path) => [path, null]),
  };

  const edited = changed.filter(admits(checkout)).flatMap((path): [string, string][] => {
    const oid = blobs.get(path);
    return oid ? [[path, oid]] : [];
  });
  if (commit)
    await fetchMissingBlobs(
      root,
      commit,
      edited.map(([, oid]) => oid),
    );
  for await (const { contents } of readBlobBatches(root, edited)) {
    const older = new Map<string, FileState>();
    for (const [path, bytes] of contents) {
      const key = keyOf(path, { bytes, size: bytes.length });
      if (key !== files.get(path)?.key) older.set(path, { key, size: bytes.length, stamp: '' });
    }
    await supplyFacts(older, { ...supply, contents });
    for (const [path, { key }] of older) difference.files.push([path, key]);
  }
  return difference;
}
