import { type CodeSymbol, type Graph, sameSymbol } from '../../graph/graph';
import type { Place } from '../place';
import { isPrototype, wholeSubject } from '../same-symbol';
import { takesOldCalls } from './signatures';
import type { SymbolChange } from './symbol-diff';

/** The calls, mentions and imports that meant a symbol and now lead nowhere. */
function orphansOf(gone: CodeSymbol, old: Graph, current: Graph): Place[] {
  const calls = old.callers(gone).calls.filter(({ via }) => !via);
  const mentions = old.references(gone);
  const note = `still uses ${gone.qualifiedName}`;
  return [...new Set([...calls, ...mentions].map(({ path }) => path))].flatMap((path) => {
    // A call may have been written under an alias.
    const names = new Set(calls.filter((call) => call.path === path).map(({ name }) => name));
    const dangling = current
      .callsIn(path)
      .filter((call) => names.has(call.name) && call.status !== 'resolved')
      .filter(
        (call) =>
          calls.some((was) => was.caller?.qualifiedName === call.caller?.qualifiedName) ||
          !wasThere(call.caller, old),
      )
      .map(({ line, caller }) => ({ path, line, name: caller?.qualifiedName ?? '', note }));
    const resolved = current.referencesIn(path);
    const stale = mentions
      .filter((mention) => mention.path === path)
      .flatMap(({ line, name, user }) => {
        const now = user && unchanged(user, current);
        if (!user || !now) return [];
        const nowAt = line - user.start + now.start;
        const isMended = resolved.some((mention) => mention.line === nowAt && mention.name === name);
        return isMended ? [] : { path, line: nowAt, name: now.qualifiedName, note };
      });
    return [...dangling, ...stale];
  });
}

function wasThere(symbol: CodeSymbol | undefined, old: Graph): boolean {
  return (
    !symbol || old.symbolsIn(symbol.path).some(({ qualifiedName }) => qualifiedName === symbol.qualifiedName)
  );
}

/** The same symbol in the other graph, if its text is the same there. */
function unchanged(symbol: CodeSymbol, other: Graph): CodeSymbol | undefined {
  return other
    .symbolsIn(symbol.path)
    .find(({ qualifiedName, hash }) => qualifiedName === symbol.qualifiedName && hash === symbol.hash);
}

/** Where there are overloads, a prototype may be another's, and none is named. */
function prototypesOf(body: CodeSymbol, graph: Graph): CodeSymbol[] {
  const others = wholeSubject(graph, [body]).filter((symbol) => !sameSymbol(symbol, body));
  return !body.fallback && others.every((symbol) => isPrototype(graph, symbol)) ? others : [];
}

/** The callers, overrides and prototypes of a symbol with a new signature, whose own text did not change. */
function untouchedUsersOf(
  before: CodeSymbol,
  after: CodeSymbol,
  old: Graph,
  current: Graph,
  changed: Set<string>,
): Place[] {
  const isUntouched = (path: string, symbol: CodeSymbol | undefined): boolean =>
    !changed.has(path) || (symbol !== undefined && unchanged(symbol, old) !== undefined);
  // Where overloads go by their arguments, an old call may no longer resolve, so the old graph is asked too.
  const stranded = orphansOf(before, old, current);
  const callers = current
    .callers(after)
    .calls.filter(({ path, caller, via }) => !via && !sameSymbol(caller, after) && isUntouched(path, caller))
    .map(({ path, line, caller }) => ({ path, line, name: caller?.qualifiedName ?? '' }));
  const overrides = after.kind === 'method' ? current.implementations(after) : [];
  const declarations = [...overrides, ...prototypesOf(after, current)]
    .filter((symbol) => isUntouched(symbol.path, symbol))
    .map(({ path, line, qualifiedName }) => ({
      path,
      line,
      name: qualifiedName === after.qualifiedName ? 'its prototype' : qualifiedName,
    }));
  const note = `not updated for ${after.qualifiedName}`;
  const uses = takesOldCalls(before, after) ? [] : [...stranded, ...callers];
  const places = new Map([...declarations, ...uses].map((place) => [`${place.line} ${place.path}`, place]));
  return [...places.values()].map((place) => ({ ...place, note }));
}

/** The code that a removal, a move or a new signature may have broken. */
export function leftBehindBy(entry: SymbolChange, old: Graph, current: Graph, changed: Set<string>): Place[] {
  if (entry.change === 'removed' || entry.change === 'moved') return orphansOf(entry.before, old, current);
  return entry.change === 'signature'
    ? untouchedUsersOf(entry.before, entry.after, old, current, changed)
    : [];
}
