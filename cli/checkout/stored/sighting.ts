import type { BranchMove } from '../../../worker/core/stored-source';
import { git } from '../git';
import { OFFLINE } from '../past/log';
import type { RemoteRefs } from '../remote-refs';

const MOST_MOVES = 100;
/** A time before any reflog, at which a ref is where it was before its first logged move. */
const LONG_AGO = '@{100000000}';

/** The newest first, in seconds since 1970. */
async function readMoves(root: string, ref: string): Promise<{ commit: string; at: number }[]> {
  const flags = ['--walk-reflogs', '--no-show-signature', '--date=unix', '--format=%H %gd'];
  const log = await git(root, ...OFFLINE, 'log', ...flags, `--max-count=${MOST_MOVES}`, ref, '--');
  return Array.from(log?.matchAll(/^(\w+) .*@\{(\d+)\}$/gm) ?? [], ([, commit = '', at]) => ({
    commit,
    at: Number(at),
  }));
}

/**
 * When a clone saw a branch move, and whether it had seen it at `stored` or past it. That tells a branch that a
 * force push took back from a clone that is only behind.
 */
export async function readSighting(
  root: string,
  name: string,
  refs: RemoteRefs,
  stored: string | undefined,
): Promise<Pick<BranchMove, 'seenAt' | 'replaces'>> {
  const remote = refs.remotes.get(name);
  const ref = remote ? `refs/remotes/${remote}/${name}` : `refs/heads/${name}`;
  const moves = await readMoves(root, ref);
  // Cloning logs only the remote's HEAD.
  const seen =
    moves[0] ?? (remote ? (await readMoves(root, `refs/remotes/${remote}/HEAD`)).at(-1) : undefined);
  const seenAt = seen?.at ?? null;
  if (!stored) return { seenAt, replaces: null };
  const former = [...moves.map(({ commit }) => commit), ref + LONG_AGO];
  const wasThere =
    refs.forcedFrom?.get(name) === stored ||
    (moves.length > 0 &&
      (await git(root, ...OFFLINE, 'rev-list', '--max-count=1', stored, '--not', ...former, '--')) === '');
  return { seenAt, replaces: wasThere ? stored : null };
}
