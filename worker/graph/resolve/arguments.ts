import { type Definition, type ExpressionId, LABELS } from '../../core/facts';
import type { Resolver } from './resolver';
import type { Value } from './values';

/** What a call gives. Most calls are settled by the count, so the values are found only when asked for. */
export interface Arguments {
  count: number;
  labels?: string[];
  values(): Value[];
  /** The type arguments that are written out. */
  types(): Value[];
}

export const NO_ARGUMENTS: Arguments = { count: 0, values: () => [], types: () => [] };

export function argumentsOf(resolver: Resolver, path: string, operands: ExpressionId[]): Arguments {
  const last = resolver.reader.facts(path)?.expressions[operands.at(-1) ?? -1];
  const marker = last?.[0] === 'builtin' && last[1].startsWith(LABELS) ? last : undefined;
  const given = marker ? operands.slice(0, -1) : operands;
  const evaluated = (ids: ExpressionId[]): Value[] => ids.map((id) => resolver.evaluate(path, id));
  return {
    count: given.length,
    labels: marker?.[1].split(' ').slice(1),
    values: () => evaluated(given),
    types: () => evaluated((marker?.slice(2) ?? []) as ExpressionId[]),
  };
}

/** Where labels are part of a function's name, they come in the order of its parameters. */
export function positionsByLabel(labels: string[], declared: string[]): number[] | undefined {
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

/** The position of the parameter that takes any number of arguments, or -1. */
export function restOf({ labels = [], parameters = [], variadic }: Definition): number {
  return variadic ? parameters.length - 1 : labels.findIndex((label) => label.includes('*'));
}

/** The parameter that each argument goes to, in order or by name. Nothing if the function can't take them. */
export function positionsOf(
  definition: Definition,
  count: number,
  given: string[] = [],
): number[] | undefined {
  const { labels, parameters = [], variadic, required = parameters.length - (variadic ? 1 : 0) } = definition;
  const rest = restOf(definition);
  const positions: number[] = [];
  let next = 0;
  for (let at = 0; at < count; at++) {
    const label = (labels && given[at]) ?? '_';
    let position = label === '*' ? parameters.length - 1 : next;
    if (label !== '*' && label !== '_')
      position = labels?.findIndex((name) => name.replace(/[*?]+$/, '') === label) ?? -1;
    if (position < 0 || position >= parameters.length) return undefined;
    if (position !== rest && positions.includes(position)) return undefined;
    if (position === next && position !== rest) next++;
    positions.push(position);
  }
  const isEnough =
    labels?.every((label, at) => label.endsWith('?') || positions.includes(at)) ?? count >= required;
  return isEnough ? positions : undefined;
}
