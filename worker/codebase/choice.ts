import { SheafError } from '../core/errors';
import { innermostAt } from '../core/folders';
import type { Identity } from '../core/identity';
import { NAME_ANOTHER } from '../core/project-names';
import { branchOf, type Checkout } from './checkouts';

/** Who asks about code, and which code they mean if their folder doesn't say. */
export interface Asker extends Identity {
  branch?: string;
  /** The id of the checkout that a command runs in. On CI's machines many have the same folder. */
  checkout?: string;
}

/** Which checkout answers an asker. */
export interface Choice {
  checkout: Checkout;
  /** Whether Sheaf picked it from several, so that the reply must name it. */
  picked: boolean;
  /** The asker's checkouts, when the request does not settle which is meant. Otherwise empty. */
  candidates: Checkout[];
}

export function describeCheckout(checkout: Checkout): string {
  const [branch, { head, root }] = [branchOf(checkout), checkout];
  const place = branch ? `branch ${branch}` : head && `commit ${head.slice(0, 8)}`;
  return place ? `${place} in ${root}` : root;
}

/**
 * The one at the asker's directory, else their only linked one, else the most recently synced.
 * `all` has the most recently synced first.
 */
export function chooseCheckout(
  all: Checkout[],
  { person, project, cwd, checkout: named }: Asker,
  isLinked: (checkout: Checkout) => boolean,
): Choice {
  const own = all.filter((checkout) => checkout.person === person);
  const linked = own.filter(isLinked);
  const here =
    own.find(({ id }) => id === named) ?? (cwd ? innermostAt([...linked, ...own], cwd) : undefined);
  if (here) return { checkout: here, picked: false, candidates: [] };

  const checkout = linked[0] ?? own[0] ?? all[0];
  if (!checkout) {
    throw new SheafError(
      'not_found',
      `Project "${project}" has no code yet. Run \`sheaf up\` in its folder, and use the URL it prints. ${NAME_ANOTHER}`,
    );
  }
  // A directory outside every checkout may be a worktree that was never synced.
  const settled = !cwd && (linked.length === 1 || own.length === 1);
  return { checkout, picked: (own.length || all.length) > 1, candidates: settled ? [] : own };
}

/** For a query that writes: refuses when another checkout could be meant, and lists them. */
export function requireOneCheckout({ candidates }: Pick<Choice, 'candidates'>): void {
  if (candidates.length === 0) return;
  const lines = candidates.map((checkout) => `  ${describeCheckout(checkout)}`);
  throw new SheafError(
    'conflict',
    [
      'It is not clear which checkout is meant. Call again with `cwd` set to one of these folders:',
      ...lines,
    ].join('\n'),
  );
}
