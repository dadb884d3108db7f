import { append } from '../../graph/file-index';
import type { CodeSymbol, Graph } from '../../graph/graph';
import { isPrototype } from '../same-symbol';
import { isDistinctive } from '../text-net';
import { type Comparison, holderAt } from './comparison';
import { findRenames, ownerNameOf, type Rename, renamerOf } from './renames';
import { shapeOf } from './signatures';

/** What happened to one symbol between two snapshots. `listed` is in a file that was named and has no change. */
export type SymbolChange =
  | { change: 'added' | 'listed'; before?: undefined; after: CodeSymbol }
  | { change: 'removed'; before: CodeSymbol; after?: undefined }
  | { change: 'signature' | 'body' | 'moved' | 'renamed'; before: CodeSymbol; after: CodeSymbol };

export function subjectOf({ before, after }: SymbolChange): CodeSymbol {
  return (after ?? before) as CodeSymbol;
}

/** Whether the symbol was changed where it stands, and kept its name. */
export function isEdit({ change }: SymbolChange): boolean {
  return change === 'body' || change === 'signature';
}

/** `name` is the symbol's own, after that of its owner as it is called now. */
const SAME_SYMBOL: ((symbol: CodeSymbol, name: string) => string | undefined)[] = [
  // Overloads share a name, so the closest matches are paired first.
  ({ path, hash }, name) => `${path}\0${name}\0${hash}`,
  ({ path, signature }, name) => `${path}\0${name}\0${signature}`,
  ({ path }, name) => `${path}\0${name}`,
  ({ hash }, name) => `${name}\0${hash}`,
  // Moved and edited. A plain name in another file is as likely another thing.
  ({ kind }, name) => (isDistinctive(name) ? `${name}\0${kind}` : undefined),
];

const ROUNDS = 4;

function compare(before: CodeSymbol, after: CodeSymbol): SymbolChange | undefined {
  if (before.name !== after.name) return { change: 'renamed', before, after };
  if (before.path !== after.path) return { change: 'moved', before, after };
  if (shapeOf(before) !== shapeOf(after)) return { change: 'signature', before, after };
  return before.hash === after.hash ? undefined : { change: 'body', before, after };
}

/** Lists a change once: an edited method without its class, and an added or removed class without its methods. */
function withoutEchoes(changes: SymbolChange[]): SymbolChange[] {
  const nameOf = ({ path, qualifiedName }: CodeSymbol): string => `${path}\0${qualifiedName}`;
  const parentOf = (symbol: CodeSymbol): string => nameOf(symbol).slice(0, -symbol.name.length - 1);
  const byName = new Map(changes.map((entry) => [nameOf(subjectOf(entry)), entry.change]));
  const parents = new Set(changes.map((entry) => parentOf(subjectOf(entry))));
  const modules = new Set(
    changes
      .map(subjectOf)
      .filter(({ kind }) => kind === 'module')
      .map(nameOf),
  );
  return changes.filter((entry) => {
    const symbol = subjectOf(entry);
    if (entry.change === 'body') return isCallable(symbol) || !parents.has(nameOf(symbol));
    // Code names what a module holds without naming the module.
    if (entry.change === 'removed' && modules.has(parentOf(symbol))) return true;
    return (
      entry.change === 'signature' ||
      entry.change === 'renamed' ||
      byName.get(parentOf(symbol)) !== entry.change
    );
  });
}

/** A prototype changes with its body. */
function withoutPrototypes(changes: SymbolChange[], old: Graph, current: Graph): SymbolChange[] {
  const isDeclaration = (entry: SymbolChange): boolean =>
    isPrototype(entry.after ? current : old, subjectOf(entry));
  const keyOf = (entry: SymbolChange): string => `${entry.change} ${subjectOf(entry).qualifiedName}`;
  const ofBodies = new Set(changes.filter((entry) => !isDeclaration(entry)).map(keyOf));
  return changes.filter((entry) => !isDeclaration(entry) || !ofBodies.has(keyOf(entry)));
}

export function isCallable({ kind }: CodeSymbol): boolean {
  return kind === 'function' || kind === 'method';
}

/** Whether a field has no declaration, and is known only from a method that assigns it. */
function isAssignedOnly({ kind, path, line }: CodeSymbol, graph: Graph): boolean {
  return kind === 'field' && holderAt(graph, path, line)?.kind === 'method';
}

/** The fields whose declaration took another name, and that live on where a method assigns the old one. */
function remnantsOf(
  before: Set<CodeSymbol>,
  after: Set<CodeSymbol>,
  old: Graph,
  current: Graph,
): CodeSymbol[] {
  return [...after].filter((remnant) => {
    if (!isAssignedOnly(remnant, current)) return false;
    const { path, qualifiedName } = remnant;
    const was = [...before].find((each) => each.path === path && each.qualifiedName === qualifiedName);
    return (
      was &&
      !isAssignedOnly(was, old) &&
      [...after].some((each) => each.path === path && each.line === was.line && each.shape === was.shape)
    );
  });
}

/** The symbols of `paths` that differ between two graphs. */
export function diffSymbols(old: Graph, current: Graph, paths: string[]): SymbolChange[] {
  const unpairedBefore = new Set(paths.flatMap((path) => old.symbolsIn(path)));
  const unpairedAfter = new Set(paths.flatMap((path) => current.symbolsIn(path)));
  for (const remnant of remnantsOf(unpairedBefore, unpairedAfter, old, current))
    unpairedAfter.delete(remnant);
  const pairs: { before: CodeSymbol; after: CodeSymbol }[] = [];
  const pair = (before: CodeSymbol, after: CodeSymbol): void => {
    unpairedBefore.delete(before);
    unpairedAfter.delete(after);
    pairs.push({ before, after });
  };
  const pairByName = (rename: Rename): void => {
    for (const keyOf of SAME_SYMBOL) {
      const candidates = new Map<string | undefined, CodeSymbol[]>();
      for (const before of unpairedBefore) {
        const key = keyOf(before, `${rename(ownerNameOf(before))} ${before.name}`);
        if (key) append(candidates, key, before);
      }
      for (const after of unpairedAfter) {
        const before = candidates.get(keyOf(after, `${ownerNameOf(after)} ${after.name}`))?.shift();
        if (before) pair(before, after);
      }
    }
  };
  // A renamed type's members are paired in the round after it.
  for (let round = 0; round < ROUNDS; round += 1) {
    const rename = renamerOf(pairs);
    pairByName(rename);
    for (const renamed of findRenames({ old, current }, unpairedBefore, unpairedAfter, rename))
      pair(...renamed);
  }
  const changes = pairs.flatMap(({ before, after }) => compare(before, after) ?? []);
  for (const before of unpairedBefore) changes.push({ change: 'removed', before });
  for (const after of unpairedAfter) changes.push({ change: 'added', after });
  return withoutPrototypes(withoutEchoes(changes), old, current);
}

const BY_DANGER: SymbolChange['change'][] = [
  'removed',
  'renamed',
  'signature',
  'moved',
  'body',
  'added',
  'listed',
];

/** The symbols that differ, the most dangerous first. A named file with no change has its functions listed. */
export function changesOf(code: string[], { old, current, changed }: Comparison): SymbolChange[] {
  const listed = code
    .filter((path) => !changed.has(path))
    .flatMap((path) => current.symbolsIn(path).filter(isCallable))
    .map((after): SymbolChange => ({ change: 'listed', after }));
  return [...diffSymbols(old, current, code), ...listed].sort(
    (left, right) => BY_DANGER.indexOf(left.change) - BY_DANGER.indexOf(right.change),
  );
}
