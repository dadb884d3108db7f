// What the graph knows to be left behind. `text-leftovers.ts` finds the rest.
import { wholeWords } from '../../core/word-search';
import type { Edge } from '../../graph/edges';
import { type CallSite, type CodeSymbol, type Graph, sameSymbol } from '../../graph/graph';
import { imported } from '../../graph/resolve/modules';
import type { Place } from '../place';
import { isPrototype, wholeSubject } from '../same-symbol';
import { type Comparison, holderAt, lineNow, linesOf, unchanged } from './comparison';

/** Every object has these, so taking one's own away leaves the language's. */
const BUILT_IN =
  /^(__\w+__|to_(s|param|json)|as_json|inspect|to[sS]tring|ToString|[eE]quals|hashCode|GetHashCode|valueOf|toJSON)$/;

export function placeAt({ current }: Comparison, path: string, line: number, note?: string): Place {
  const holder = holderAt(current, path, line);
  const isWholeFile = holder?.kind === 'component' || holder?.kind === 'template';
  const isSentence = holder?.kind === 'test' || holder?.kind === 'suite';
  return { path, line, name: isWholeFile || isSentence ? '' : (holder?.qualifiedName ?? ''), note };
}

/** Whether a method overrode one that a base class still has. A base outside the repo shows by a call of `super`. */
export function isStillInherited(gone: CodeSymbol, comparison: Comparison): boolean {
  const { old, current } = comparison;
  if (gone.kind !== 'method' || gone.role === 'constructor') return false;
  const survives = ({ path, qualifiedName }: CodeSymbol): boolean =>
    current.symbolsIn(path).some((symbol) => symbol.qualifiedName === qualifiedName);
  const bases = old.overridden(gone);
  if (bases.length > 0)
    return bases.some(
      (base) => survives(base) && old.symbol({ ...base, index: base.parent })?.kind !== 'interface',
    );
  const isInside = ({ line }: { line: number }): boolean => gone.start <= line && line <= gone.end;
  return (
    BUILT_IN.test(gone.name) ||
    old.edges.uses(gone.path, gone.name).edges.some((edge) => edge.isStatic && isInside(edge)) ||
    linesOf(comparison, gone.path, 'removed').some(
      (each) =>
        isInside(each) &&
        (each.line <= gone.line ? /\b[oO]verride\b/ : /\bsuper\b(?!\(\)\.|\.)/).test(each.text),
    )
  );
}

/** Whether the change gave a file a name of its own, as an import, a parameter or a variable. */
export function isBoundAnew(comparison: Comparison, path: string, name: string): boolean {
  const pattern = wholeWords([name]);
  return linesOf(comparison, path, 'added').some(({ text }) =>
    [...text.matchAll(pattern)].some(({ index }) => {
      const [before, after] = [text.slice(0, index), text.slice(index + name.length)];
      const isDeclared = /\b(import|const|let|var|val|def|function|as)\b[^=(.]*$/.test(before);
      return isDeclared || (/^\s*$/.test(before) && /^(,?\s*$|\s*=[^=>])/.test(after));
    }),
  );
}

/** An edge's line need not hold its name, as with `super(…)` or a class's header over several lines. */
function isStillWritten({ current, changed }: Comparison, { path, name, kind }: Edge, line: number): boolean {
  if (!changed.has(path) || name.includes(' ')) return true;
  const { calls = [], references = [], definitions = [] } = current.snapshot.facts(path) ?? {};
  if (kind === 'inherits')
    return definitions.some((each) => each.line === line && wholeWords([name]).test(each.signature));
  return [...calls, ...references].some((site) => site[0] === line && site[1] === name);
}

function isMended(comparison: Comparison, was: Edge, line: number, remnant?: CodeSymbol): boolean {
  const { edges, addresses } = comparison.current;
  const now = [...edges.inFile(was.path, (site) => site.line === line), ...addresses.edgesIn(was.path)];
  const isResolved = now.some(
    (edge) =>
      edge.line === line &&
      edge.name === was.name &&
      typeof edge.target === 'object' &&
      !(remnant && sameSymbol(edge.target, remnant)),
  );
  return isResolved || !isStillWritten(comparison, was, line);
}

/** The calls, mentions and derivations that meant a symbol, stand as they did, and now lead nowhere or to its `remnant`. */
export function orphansOf(
  gone: CodeSymbol,
  comparison: Comparison,
  note: string,
  remnant?: CodeSymbol,
): Place[] {
  return comparison.old.edgesTo(gone).flatMap((edge) => {
    const line = edge.address ? undefined : lineNow(comparison, edge.path, edge.line);
    if (line === undefined || isMended(comparison, edge, line, remnant)) return [];
    return isBoundAnew(comparison, edge.path, edge.name) ? [] : placeAt(comparison, edge.path, line, note);
  });
}

function offers(graph: Graph, path: string, name: string): boolean {
  const { exports, definitions = [], imports = [] } = graph.snapshot.facts(path) ?? {};
  if (exports?.length) return exports.some(([exported]) => exported === name);
  return [...definitions, ...imports].some((each) => each.name === name);
}

function resolvesImport(graph: Graph, path: string, from: string, name: string): boolean {
  const index =
    graph.snapshot.facts(path)?.imports.findIndex((each) => each.from === from && each.name === name) ?? -1;
  const resolver = graph.edges.resolver(path);
  const kind = resolver && index >= 0 ? imported(resolver, path, index)?.kind : undefined;
  return kind === 'symbols' || kind === 'module';
}

/** The imports of a file that is gone, and of names that a file no longer offers. */
export function brokenImportsOf(path: string, comparison: Comparison): Place[] {
  const { old, current } = comparison;
  const { exports = [], definitions = [] } = old.snapshot.facts(path) ?? {};
  const names = [
    ...exports.map(([name]) => name),
    ...definitions.filter(({ parent }) => parent < 0).map(({ name }) => name),
  ];
  const lost = new Set(names.filter((name) => offers(old, path, name) && !offers(current, path, name)));
  const isGone = !current.snapshot.has(path);
  if (!isGone && lost.size === 0) return [];
  const users = new Set([
    ...old.dependents(path).map((user) => user.path),
    ...[...lost].filter((name) => name !== 'default').flatMap((name) => current.snapshot.using(name)),
  ]);
  return [...users].flatMap((user) => {
    const specifiers = new Set(
      old.importsOf(user).flatMap(({ target, specifier }) => (target === path ? specifier : [])),
    );
    return current.importsOf(user).flatMap(({ specifier, target, names: wanted, line }): Place[] => {
      if (isGone)
        return specifiers.has(specifier) && !target
          ? [{ path: user, line, name: '', note: `still imports ${path}` }]
          : [];
      if (target !== path) return [];
      return wanted
        .filter((name) => lost.has(name) && !resolvesImport(current, user, specifier, name))
        .map((name) => ({ path: user, line, name: '', note: `still imports ${name}` }));
    });
  });
}

/** Where there are overloads, a prototype may be another's, and none is named. */
function prototypesOf(body: CodeSymbol, graph: Graph): CodeSymbol[] {
  const others = wholeSubject(graph, [body]).filter((symbol) => !sameSymbol(symbol, body));
  return !body.fallback && others.every((symbol) => isPrototype(graph, symbol)) ? others : [];
}

export function isUntouched(
  { old, changed }: Comparison,
  path: string,
  symbol: CodeSymbol | undefined,
): boolean {
  return !changed.has(path) || (symbol !== undefined && unchanged(symbol, old) !== undefined);
}

/** A request by URL passes none of the handler's parameters by itself. */
function isRequest({ name }: CallSite): boolean {
  return /^[A-Z]+ \//.test(name);
}

/** The callers of a symbol with a new signature, whose own text did not change. */
export function untouchedCallersOf(before: CodeSymbol, after: CodeSymbol, comparison: Comparison): Place[] {
  const note = `not updated for ${after.qualifiedName}`;
  const callers = comparison.current
    .callers(after)
    .calls.filter((call) => !call.via && !isRequest(call) && !sameSymbol(call.caller, after))
    .filter(({ path, caller }) => isUntouched(comparison, path, caller))
    .map(({ path, line }) => placeAt(comparison, path, line, note));
  // Where overloads go by their arguments, an old call may no longer resolve, so the old graph is asked too.
  return [...orphansOf(before, comparison, note), ...callers];
}

/** The overrides and prototypes of a symbol with a new signature, whose own text did not change. */
export function untouchedDeclarationsOf(after: CodeSymbol, comparison: Comparison): Place[] {
  const { current } = comparison;
  const overrides = after.kind === 'method' ? current.implementations(after) : [];
  return [...overrides, ...prototypesOf(after, current)]
    .filter((symbol) => isUntouched(comparison, symbol.path, symbol))
    .map(({ path, line, qualifiedName }) => ({
      path,
      line,
      name: qualifiedName === after.qualifiedName ? 'its prototype' : qualifiedName,
      note: `not updated for ${after.qualifiedName}`,
    }));
}

/** The overrides of a method that is gone, which nothing calls through their base any more. */
export function strandedOverridesOf(gone: CodeSymbol, { old, current }: Comparison): Place[] {
  return (gone.kind === 'method' ? old.implementations(gone) : [])
    .flatMap((override) => unchanged(override, current) ?? [])
    .map(({ path, line, qualifiedName }) => ({
      path,
      line,
      name: qualifiedName,
      note: `still overrides ${gone.qualifiedName}`,
    }));
}
