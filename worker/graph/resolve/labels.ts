import { LABELS } from '../../core/facts';
import type { Value } from './values';

/** Separates a call's arguments from the labels that follow them, in a language that has labels. */
export function splitLabels(args: Value[]): { given: Value[]; labels?: string[] } {
  const last = args.at(-1);
  if (last?.kind !== 'outside' || !last.name.startsWith(LABELS)) return { given: args };
  return { given: args.slice(0, -1), labels: last.name.split(' ').slice(1) };
}

/** The parameter that each argument goes to, or nothing if the labels don't fit. */
export function positionsFor(labels: string[], declared: string[]): number[] | undefined {
  const positions: number[] = [];
  let next = 0;
  for (const label of labels) {
    // A trailing closure has no label, and goes to the last parameter or the next that needs a value.
    const fits = (at: number): boolean =>
      label === '*'
        ? at === declared.length - 1 || !declared[at]?.endsWith('?')
        : declared[at]?.replace('?', '') === label;
    while (!fits(next) && declared[next]?.endsWith('?')) next++;
    if (next >= declared.length || !fits(next)) return undefined;
    positions.push(next++);
  }
  return declared.slice(next).every((label) => label.endsWith('?')) ? positions : undefined;
}
