import { ADDRESS_KINDS, HOLE } from '../../core/address-facts';
import { escapeRegex, usageOf } from '../../core/word-search';
import { labelOf, type WholeAddress } from '../../graph/addresses/address';
import type { Graph } from '../../graph/graph';
import type { Place } from '../place';
import { isDistinctive } from '../text-net';
import { type Comparison, lineNow } from './comparison';
import { placeAt } from './left-behind';
import { isInert } from './name-traces';
import type { Rename } from './renames';
import type { Trace } from './text-leftovers';

/** A route, job, event or template that is gone, or is now at `after`. */
export interface AddressChange {
  before: WholeAddress;
  after?: WholeAddress;
  /** The route is served as before, and has lost only the name that code knows it by. */
  isNameOnly?: boolean;
}

/** What a parameter is called makes no other route. */
function identityOf(address: WholeAddress): string {
  return labelOf(address)
    .replace(/\{[^/]*\}|<[^/]*>|\[[^/]*\]|:\w+/g, '*')
    .replace(/(?<=[^ ])\/$/, '');
}

function handlerOf(graph: Graph, { handler, method, kind }: WholeAddress): string[] {
  const symbol = graph.symbol(handler);
  const hash = graph.snapshot.facts(handler.path)?.hash;
  const signs = [
    symbol && `${handler.path}#${symbol.qualifiedName}`,
    symbol?.shape && `${symbol.name} ${symbol.shape}`,
    !symbol && hash,
  ];
  return [...signs, symbol?.role === 'route' && symbol.shape].flatMap((sign) =>
    sign ? `${kind} ${method} ${sign}` : [],
  );
}

/** A prefix may stand in any file, so every address is compared. */
export function diffAddresses({ old, current }: Comparison, rename: Rename): AddressChange[] {
  return ADDRESS_KINDS.flatMap((kind) => {
    const [was, now] = [old.addresses.all(kind), current.addresses.all(kind)];
    const [known, kept] = [new Set(was.map(identityOf)), new Set(now.map(identityOf))];
    const added = new Map(
      now
        .filter((address) => !known.has(identityOf(address)))
        .flatMap((address) =>
          handlerOf(current, address).map((sign): [string, WholeAddress] => [sign, address]),
        ),
    );
    const nameOf = (address: WholeAddress): string => `${address.alias} ${identityOf(address)}`;
    const [named, aliases] = [new Set(now.map(nameOf)), new Set(now.map(({ alias }) => alias))];
    return was.flatMap((before): AddressChange[] => {
      if (kept.has(identityOf(before)))
        return before.alias && !named.has(nameOf(before)) ? [{ before, isNameOnly: true }] : [];
      const after = handlerOf(old, before)
        .map((sign) => added.get(sign) ?? added.get(rename(sign)))
        .find(Boolean);
      // A path that could not be read whole may be the same as ever, but a name is known to be gone.
      return !before.name.includes(HOLE) || (before.alias && !aliases.has(before.alias))
        ? [{ before, after }]
        : [];
    });
  });
}

/** The uses that reached an address, stand as they did, and reach it no more. */
export function usesLeftBy({ before, after, isNameOnly }: AddressChange, comparison: Comparison): Place[] {
  const { old, current } = comparison;
  const others = new Set(old.addresses.all(before.kind).map(identityOf));
  others.delete(identityOf(before));
  return old.addresses.usesOf(before).flatMap((was) => {
    if (isNameOnly && !was.isAlias) return [];
    const note = `still uses ${was.isAlias ? `the route name ${was.name}` : labelOf(before)}`;
    const line = lineNow(comparison, was.path, was.line);
    const meant = new Set(old.addresses.meantBy(was).map(identityOf));
    // A catch-all that now takes the request does not serve it.
    const serves = (address: WholeAddress): boolean =>
      address === after ||
      (was.isAlias && address.alias === was.name) ||
      before.kind !== 'route' ||
      meant.has(identityOf(address)) ||
      !others.has(identityOf(address));
    return current.addresses
      .usesIn(was.path)
      .filter(
        (use) =>
          use.kind === was.kind &&
          use.name === was.name &&
          use.method === was.method &&
          (line === undefined || use.line === line),
      )
      .filter((use) => !current.addresses.meantBy(use).some(serves))
      .map((use) => placeAt(comparison, use.path, use.line, note));
  });
}

/** The trace of a route's fixed start, unless a route that is left starts so too. */
export function traceOfRoute({ before }: AddressChange, comparison: Comparison): Trace[] {
  const start = before.name.replace(/\/?[{<[:*(].*/, '');
  if (before.kind !== 'route' || !/^\/\S{3}/.test(start)) return [];
  if (comparison.current.addresses.all('route').some(({ name }) => name.startsWith(start))) return [];
  const judge: Trace['judge'] = (match) => {
    const isUrl = /(["'`}=]|:\d+)$/.test(match.text.slice(0, match.text.indexOf(start)));
    const isFollowed = comparison.current.addresses
      .usesIn(match.path)
      .some((use) => use.line === match.line && comparison.current.addresses.meantBy(use).length > 0);
    const isDeclared = comparison.current.addresses.in(match.path).length > 0;
    return isUrl && !isFollowed && !isDeclared && !isInert(comparison, match) ? 'medium' : undefined;
  };
  return [{ label: start, path: before.path, words: [start], judge }];
}

const NAMES_ROUTE = /url|redirect|reverse|route|endpoint|view_?name/i;

/** The trace of a route's name that no route has now. A setting or a variable may hold it as a string. */
export function traceOfRouteName(
  { before: { alias, path } }: AddressChange,
  comparison: Comparison,
): Trace[] {
  // Rails writes a name as a helper's call, never as a string.
  if (!alias || path.endsWith('.rb')) return [];
  if (comparison.current.addresses.all('route').some((route) => route.alias === alias)) return [];
  const quoted = new RegExp(String.raw`["'](?:[\w-]*[.:])*${escapeRegex(alias)}["']`);
  const judge: Trace['judge'] = (match) => {
    if (!usageOf(match.path) || isInert(comparison, match) || !quoted.test(match.text)) return undefined;
    const signs = Number(isDistinctive(alias)) + Number(NAMES_ROUTE.test(match.text.replace(quoted, '')));
    return ([undefined, 'medium', 'high'] as const)[signs];
  };
  return [{ label: `the route name ${alias}`, path, words: [alias], isShared: !isDistinctive(alias), judge }];
}

/** One line for each route that moved or went. */
export function describeRoute({ before, after, isNameOnly }: AddressChange): Place[] {
  if (before.kind !== 'route' || isNameOnly) return [];
  const { path, line } = after ?? before;
  return [
    {
      path,
      line: after ? line : 0,
      name: labelOf(before),
      note: after ? `→ ${after.method === before.method ? after.name : labelOf(after)}` : 'removed',
    },
  ];
}
