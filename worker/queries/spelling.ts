import { foldedName, rankFiles } from '../core/nearness';
import { termsOf } from '../core/terms';
import type { CodeSymbol, Graph } from '../graph/graph';

const MOST_SUGGESTIONS = 3;
const MOST_FILES = 300;
const LONGEST_NAME = 80;

/** The number of characters to add, drop, change or swap, or more than `most`. */
function editDistance(left: string, right: string, most: number): number {
  if (Math.abs(left.length - right.length) > most) return most + 1;
  let older: number[] = [];
  let previous = Array.from({ length: right.length + 1 }, (_, column) => column);
  for (let row = 1; row <= left.length; row++) {
    const current = [row];
    for (let column = 1; column <= right.length; column++) {
      const changed = (previous[column - 1] ?? 0) + (left[row - 1] === right[column - 1] ? 0 : 1);
      const isSwap = row > 1 && left[row - 1] === right[column - 2] && left[row - 2] === right[column - 1];
      const swapped = isSwap ? (older[column - 2] ?? 0) + 1 : changed;
      current.push(Math.min(changed, swapped, (previous[column] ?? 0) + 1, (current[column - 1] ?? 0) + 1));
    }
    if (Math.min(...current) > most + 1) return most + 1;
    [older, previous] = [previous, current];
  }
  return previous[right.length] ?? 0;
}

/** The names that `name` may be a slip for, or failing those a part of. The likeliest comes first. */
export function closestOf(name: string, known: Iterable<string>): string[] {
  const wanted = foldedName(name);
  if (wanted.length < 3 || wanted.length > LONGEST_NAME) return [];
  const allowed = Math.min(Math.floor(wanted.length / 6) + 1, 3);
  const slips: [string, number][] = [];
  const wholes: [string, number][] = [];
  for (const candidate of new Set(known)) {
    const folded = foldedName(candidate);
    const distance = editDistance(wanted, folded, allowed);
    if (distance <= allowed) slips.push([candidate, distance]);
    else if (folded.includes(wanted)) wholes.push([candidate, folded.length]);
  }
  return (slips.length > 0 ? slips : wholes)
    .sort((left, right) => left[1] - right[1])
    .slice(0, MOST_SUGGESTIONS)
    .map(([candidate]) => candidate);
}

/** Every spelling one slip away. */
function slipsOf(name: string): string[] {
  return [...name, ''].flatMap((character, at) => {
    const [before, after] = [name.slice(0, at), name.slice(at + 1)];
    const letters = [...'abcdefghijklmnopqrstuvwxyz'];
    return [
      before + after,
      before + after.slice(0, 1) + character + after.slice(1),
      ...letters.flatMap((letter) => [before + letter + after, before + letter + character + after]),
    ];
  });
}

/** All files of a small project. Of a large one, those that the indexes lead to. */
function likelyFiles({ snapshot }: Graph, name: string): string[] {
  const paths = [...snapshot.paths()];
  if (paths.length <= MOST_FILES) return paths;
  const holders = [...new Set(termsOf(name))].map((term) => snapshot.holding(term).map(({ path }) => path));
  const byRarestWord = holders.sort((left, right) => left.length - right.length).flat();
  // A slip in a longer name leaves some of its words whole.
  const bySlip =
    name.length <= 16 ? slipsOf(name).flatMap((slip) => (slip ? snapshot.defining(slip) : [])) : [];
  return [...new Set([...bySlip, ...byRarestWord])].slice(0, MOST_FILES);
}

/** Whether a definition is code, and not a heading, a key of a data file or a test's title. */
export function isCodeSymbol({ kind, name }: Pick<CodeSymbol, 'kind' | 'name'>): boolean {
  return kind !== 'heading' && kind !== 'key' && kind !== 'suite' && !(kind === 'test' && name.includes(' '));
}

/** The definitions that a name which has none may stand for, the likeliest first. */
export function similarSymbols(graph: Graph, target: string, inFile?: string): CodeSymbol[] {
  const name = target.split(/[.#:]+/).at(-1) ?? target;
  if (name.length > LONGEST_NAME) return [];
  const paths = inFile ? [inFile] : rankFiles(likelyFiles(graph, name));
  const definitions = paths.flatMap((path) =>
    (graph.snapshot.facts(path)?.definitions ?? []).flatMap((definition, index) =>
      inFile || isCodeSymbol(definition) ? { path, index, name: definition.name } : [],
    ),
  );
  return closestOf(
    name,
    definitions.map((definition) => definition.name),
  ).flatMap((close) =>
    definitions.filter((definition) => definition.name === close).flatMap((id) => graph.symbol(id) ?? []),
  );
}
