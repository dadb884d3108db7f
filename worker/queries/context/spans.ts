import { type Definition, type Facts, NONE } from '../../core/facts';
import { groupBy } from '../../core/grouping';

/** A definition, a part of a long one, or a stretch between definitions. A file's spans don't overlap. */
export interface Span {
  start: number;
  end: number;
  /** The innermost definition that holds all of it, or NONE. */
  owner: number;
}

const LONGEST_SPAN = 30;
/** A shorter constant, field or key is read with its neighbours. */
const SHORTEST_VALUE = 4;
const VALUES = new Set(['field', 'constant', 'key']);
const CONTAINERS = new Set(['class', 'module', 'suite', 'heading']);

function lengthOf({ start, end }: Definition): number {
  return end - start + 1;
}

function evenParts({ start, end, owner }: Span): Span[] {
  const length = end - start + 1;
  const count = Math.max(0, Math.ceil(length / LONGEST_SPAN));
  const edge = (part: number): number => start + Math.round((length * part) / count);
  return Array.from({ length: count }, (_, part) => ({ start: edge(part), end: edge(part + 1) - 1, owner }));
}

/** The spans of a file, in order. They cover every line. */
export function spansOf({ definitions, lines }: Facts): Span[] {
  const members = groupBy(definitions.entries(), ([, { parent }]) => parent);
  const divide = ({ start, end, owner }: Span): Span[] => {
    const spans: Span[] = [];
    let next = start;
    for (const [index, member] of members.get(owner)?.toSorted(([, a], [, b]) => a.start - b.start) ?? []) {
      const isSmall = VALUES.has(member.kind) && lengthOf(member) < SHORTEST_VALUE;
      if (isSmall || member.start < next || member.end > end) continue;
      const whole = { start: member.start, end: member.end, owner: index };
      const isDivided = lengthOf(member) > LONGEST_SPAN || CONTAINERS.has(member.kind);
      spans.push(...evenParts({ start: next, end: member.start - 1, owner }));
      for (const part of isDivided ? divide(whole) : [whole]) spans.push(part);
      next = member.end + 1;
    }
    return spans.concat(evenParts({ start: next, end, owner }));
  };
  return divide({ start: 1, end: lines, owner: NONE });
}
