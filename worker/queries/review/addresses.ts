import { ADDRESS_KINDS, HOLE } from '../../core/address-facts';
import { groupBy } from '../../core/grouping';
import { escapeRegex, usageOf } from '../../core/word-search';
import { labelOf, type WholeAddress } from '../../graph/addresses/address';
import { bestRoutes } from '../../graph/addresses/route-matching';
import { append } from '../../graph/file-index';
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
  /** The route is served as before, and has lost only a name that code knows it by. */
  isNameOnly?: boolean;
  /** The route is declared as before, but its router, or one above it, is mounted nowhere that can be read. */
  isUnmounted?: boolean;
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

/** Whether code may call a route by a name. A namespace that could not be read may be any. */
function answersTo({ alias, fullAliases = [] }: WholeAddress, name: string): boolean {
  return fullAliases.some((full) => full === name || (full.includes(HOLE) && name.endsWith(alias ?? '')));
}

/** One handler may be served in several places, and each moves to the one that has the most of its path. */
function closestTo({ name }: WholeAddress, candidates: WholeAddress[]): WholeAddress | undefined {
  const parts = new Set(name.split('/'));
  const shared = (other: WholeAddress): number =>
    other.name.split('/').filter((part) => parts.has(part)).length;
  return candidates.toSorted((left, right) => shared(right) - shared(left))[0];
}

/** Whether a route, declared as it was, has lost the outermost of its mounts. */
function hasLostMount(before: WholeAddress, after: WholeAddress, { old, current }: Comparison): boolean {
  const [was = [], now = []] = [before.mountedIn, after.mountedIn];
  return (
    now.length < was.length &&
    now.every((path, at) => path === was[at]) &&
    before.path === after.path &&
    old.symbol(before.symbol)?.hash === current.symbol(after.symbol)?.hash
  );
}

/** A prefix may stand in any file, so every address is compared. A part that could not be read equals itself. */
export function diffAddresses(comparison: Comparison, rename: Rename): AddressChange[] {
  const { old, current } = comparison;
  return ADDRESS_KINDS.flatMap((kind) => {
    const [was, now] = [old.addresses.all(kind), current.addresses.all(kind)];
    const [known, kept] = [groupBy(was, identityOf), groupBy(now, identityOf)];
    const added = new Map<string, WholeAddress[]>();
    for (const address of now.filter((each) => !known.has(identityOf(each))))
      for (const sign of handlerOf(current, address)) append(added, sign, address);
    return was.flatMap((before): AddressChange[] => {
      const twins = kept.get(identityOf(before)) ?? [];
      const signs = (): string[] => handlerOf(old, before).flatMap((sign) => [sign, rename(sign)]);
      // Routes that differ only in the types of their parameters are told apart by their handlers.
      const isOutnumbered = kind === 'route' && twins.length < (known.get(identityOf(before))?.length ?? 0);
      const isKept = isOutnumbered
        ? twins.some((twin) => handlerOf(current, twin).some((sign) => signs().includes(sign)))
        : twins.length > 0;
      if (!isKept) {
        const candidates = signs()
          .map((sign) => added.get(sign))
          .find(Boolean);
        const after = closestTo(before, candidates ?? []);
        return [{ before, after, isUnmounted: after && hasLostMount(before, after, comparison) }];
      }
      if (twins.every((twin) => hasLostMount(before, twin, comparison)))
        return [{ before, after: twins[0], isUnmounted: true }];
      const isNamed = (name: string): boolean => twins.some((twin) => answersTo(twin, name));
      return (before.fullAliases ?? []).every(isNamed) ? [] : [{ before, isNameOnly: true }];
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
    const takesOver = (address: WholeAddress): boolean =>
      address === after ||
      before.kind !== 'route' ||
      meant.has(identityOf(address)) ||
      !others.has(identityOf(address));
    // A name that was exactly right must still be, whatever else ends in it.
    const isExact = was.isAlias && before.fullAliases?.includes(was.name);
    const serves = (address: WholeAddress): boolean =>
      isExact ? answersTo(address, was.name) : takesOver(address) || address.alias === was.name;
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

/** A path without a prefix that could not be read. */
function readPartOf({ name }: WholeAddress): string {
  return name.replace(new RegExp(`^/${HOLE}+/?`), '/');
}

/** The trace of a route's fixed start. Where a route that is left starts so too, only the whole path tells. */
export function traceOfRoute({ before }: AddressChange, comparison: Comparison): Trace[] {
  const start = readPartOf(before).replace(/\/?[{<[:*(…].*/, '');
  if (before.kind !== 'route' || !/^\/\S{3}/.test(start)) return [];
  const routes = comparison.current.addresses.all('route');
  const isShared = routes.some((route) => readPartOf(route).startsWith(start));
  const isServed = bestRoutes(routes, { name: start, isMention: true }).length > 0;
  if (isShared && (isServed || start !== readPartOf(before))) return [];
  const whole = new RegExp(`${escapeRegex(start)}["'\`?#](?!\\s*\\+)`);
  const judge: Trace['judge'] = (match) => {
    if (isShared && !whole.test(match.text)) return undefined;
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

/** Whether a line is part of the statement or the decorators that declare a route. */
function spans({ current }: Comparison, route: WholeAddress, line: number): boolean {
  const symbol = current.symbol(route.symbol);
  return route.line <= line && line <= ((symbol?.role === 'route' ? symbol.end : symbol?.line) ?? route.line);
}

/** The trace of a route's name that no route has now. A setting or a variable may hold it as a string. */
export function traceOfRouteName(
  { before: { alias, fullAliases = [], path } }: AddressChange,
  comparison: Comparison,
): Trace[] {
  // Rails writes a name as a helper's call, never as a string.
  if (!alias || path.endsWith('.rb')) return [];
  const routes = comparison.current.addresses.all('route');
  const isGone = !routes.some((route) => route.alias === alias);
  const lost = fullAliases.filter((name) => !routes.some((route) => answersTo(route, name)));
  // Where only its namespace changed, a name is wrong only as it was written in full.
  const names = isGone && !fullAliases.some((name) => name.endsWith(`-${alias}`)) ? [alias] : lost;
  return names.map((name) => {
    const quoted = new RegExp(`["']${isGone ? '(?:[\\w-]*[.:])*' : ''}${escapeRegex(name)}["']`);
    const isRare = isDistinctive(name) || name.includes(':');
    const judge: Trace['judge'] = (match) => {
      if (!usageOf(match.path) || isInert(comparison, match) || !quoted.test(match.text)) return undefined;
      const isDeclared = routes.some(
        (route) => route.alias === name && route.path === match.path && spans(comparison, route, match.line),
      );
      const signs = Number(isRare) + Number(NAMES_ROUTE.test(match.text.replace(quoted, '')));
      return isDeclared ? undefined : ([undefined, 'medium', 'high'] as const)[signs];
    };
    return { label: `the route name ${name}`, path, words: [name], isShared: !isRare, judge };
  });
}

/** One line for each route that moved or went. */
export function describeRoute({ before, after, isNameOnly, isUnmounted }: AddressChange): Place[] {
  if (before.kind !== 'route' || isNameOnly) return [];
  const { path, line } = after ?? before;
  if (isUnmounted) return [{ path, line, name: labelOf(before), note: 'no longer mounted' }];
  return [
    {
      path,
      line: after ? line : 0,
      name: labelOf(before),
      note: after ? `→ ${after.method === before.method ? after.name : labelOf(after)}` : 'removed',
    },
  ];
}
