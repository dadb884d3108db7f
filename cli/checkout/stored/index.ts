import { asSheafError } from '../../../worker/core/errors';
import type { SourceStatus } from '../../../worker/core/stored-source';
import { fetchSourceStatus, moveBranch } from '../../client/source';
import type { Checkout } from '../checkout';
import { git, readHead } from '../git';
import { findExtent, OFFLINE } from '../past/log';
import { placeHead, type RemoteRefs, readRemoteRefs } from '../remote-refs';
import type { Supply } from '../upload';
import { readCommitTime, storeCommit } from './commit';
import { readSighting } from './sighting';
import { listTree, readRules } from './tree';

export interface StoredReport {
  /** The branches of this checkout that the project now has at these commits. */
  branches: { name: string; commit: string }[];
  /** How many texts the project lacked. */
  uploaded: number;
  /** Why the rest was not stored. */
  refusal?: string;
}

async function hasCommit(root: string, commit: string): Promise<boolean> {
  return (await git(root, ...OFFLINE, 'cat-file', '-e', `${commit}^{commit}`)) !== undefined;
}

/** The default branch and the checkout's own, each as far as it has been pushed. */
async function findPushed(
  checkout: Checkout,
  refs: RemoteRefs,
  trunk: string | null,
): Promise<Map<string, string>> {
  const { root } = checkout;
  const head = await readHead(checkout);
  const pushed = new Map<string, string>();
  if (!head.commit) return pushed;
  const own = head.branch ?? placeHead(head, refs).standsFor;
  const { tips } = await findExtent(root, head.commit, true);
  const hasRemote = Boolean(await git(root, 'remote'));
  for (const name of new Set([trunk, own])) {
    if (!name) continue;
    const local = name === own ? tips.find((tip) => tip === head.commit) : undefined;
    const tip = hasRemote
      ? refs.branches.get(name)
      : await git(root, 'rev-parse', '--verify', '--quiet', `refs/heads/${name}`);
    const commit = tip ?? local;
    if (commit && (await hasCommit(root, commit))) pushed.set(name, commit);
  }
  return pushed;
}

async function storeBranches(
  checkout: Checkout,
  supply: Supply,
  { defaultBranch, branches, commits }: SourceStatus,
  report: StoredReport,
): Promise<void> {
  const { root, project } = supply;
  const settled = new Set<string>();
  const store = async (hash: string): Promise<void> => {
    if (settled.has(hash)) return;
    settled.add(hash);
    const rules = await readRules(checkout, hash);
    const held = supply.rebuild ? undefined : commits.find((commit) => commit.hash === hash);
    if (held?.rules === rules.id) return;
    const tree = await listTree(root, hash, rules);
    // What one clone leaves out must not go missing for everybody, once another has sent it.
    if (held && held.storedBy !== checkout.id && tree.blobs.length <= held.files) return;
    report.uploaded += await storeCommit(tree, checkout.id, supply);
  };
  const refs = await readRemoteRefs(checkout);
  const pushed = await findPushed(checkout, refs, defaultBranch);
  const trunk = pushed.get(defaultBranch ?? '');
  for (const [name, commit] of pushed) {
    const stored = commits.find(
      ({ hash }) => hash === branches.find((branch) => branch.name === name)?.commit,
    );
    const knows = stored && (await hasCommit(root, stored.hash)) ? stored.hash : null;
    const isInPlace = stored?.hash === commit;
    const sighting = isInPlace ? undefined : await readSighting(root, name, refs, stored?.hash);
    // This clone has not fetched what a teammate has stored.
    const isUnaware = stored && !knows && !sighting?.replaces;
    if (isUnaware && (await readCommitTime(root, commit)) < stored.committedAt) continue;
    const fork = (trunk && name !== defaultBranch && (await git(root, 'merge-base', trunk, commit))) || null;
    if (fork) await store(fork);
    await store(commit);
    if (!sighting || (await moveBranch(project, { name, commit, fork, knows, ...sighting }))) {
      report.branches.push({ name, commit });
    }
  }
}

/** Uploads the committed text of a checkout's branches, if its project stores source. */
export async function storeSource(checkout: Checkout, supply: Supply): Promise<StoredReport | undefined> {
  const status = await fetchSourceStatus(supply.project);
  if (!status.isOn) return undefined;
  const report: StoredReport = { branches: [], uploaded: 0 };
  try {
    await storeBranches(checkout, supply, status, report);
  } catch (error) {
    // The checkout's own snapshot and link work without stored source.
    const known = asSheafError(error);
    if (known?.code !== 'too_large') throw error;
    report.refusal = known.message;
  }
  return report;
}
