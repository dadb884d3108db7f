import type { CodeView } from './view';

/** The asker's branch. A teammate's checkout may answer their queries, but its branch is not theirs. */
export function branch({ checkout, person }: CodeView, _args: object): string | null {
  return checkout.person === person ? checkout.branch : null;
}
