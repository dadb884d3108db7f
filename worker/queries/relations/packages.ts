import { globFilter } from '../../core/glob';
import type { RelationName } from '../../core/relations';
import { escapeRegex } from '../../core/word-search';
import type { ImportEdge } from '../../graph/graph';
import { importsOfPackage } from '../../graph/packages';
import { inFileOrder, isTestFile, listOf, type Manner } from '../describe';
import { filesAt } from '../paths';
import type { Answer, Place } from '../place';
import { findSubjects, namesakesNote } from '../subjects';
import { castNet, isResolved } from '../text-net';
import { unseenAnswer } from '../unseen';
import type { CodeView } from '../view';

const ASKS_FOR_USERS = new Set<RelationName>(['dependents', 'impact', 'references', 'callers']);
const PACKAGE_NAME = /^[@\w][\w@./:\\-]*$/;

/** One place for each file, with the modules and the names that it takes. */
function importerPlaces(edges: ImportEdge[], name: string, { detail }: Manner): Place[] {
  const files = new Map<string, { line: number; taken: string[] }>();
  for (const { path, line, specifier, names } of edges) {
    const file = files.get(path) ?? { line, taken: [] };
    const named = names.filter((each) => each !== 'default');
    file.taken.push(...(named.length > 0 || specifier === name ? named : [specifier]));
    files.set(path, file);
  }
  return [...files].map(([path, { line, taken }]) => {
    return { path, line, name: listOf(taken, detail === 'minimal' ? 6 : 40) };
  });
}

/** The files that import the package that `target` names. Nothing if it means a file or a symbol. */
export async function findPackageUsers(
  view: CodeView,
  request: { relation: RelationName; target: string; to?: string; glob?: string; detail: Manner['detail'] },
): Promise<Answer | undefined> {
  const { graph } = view;
  const { relation, target: name, glob, detail } = request;
  if (!ASKS_FOR_USERS.has(relation) || request.to !== undefined) return undefined;
  if (!PACKAGE_NAME.test(name) || /:\d+$/.test(name) || filesAt(graph, name).length > 0) return undefined;
  // An ambient declaration of a package is no rival of it.
  const namesakes = findSubjects(graph, name).filter(([symbol]) => !symbol.path.endsWith('.d.ts'));
  if (namesakes.length > 0 && relation !== 'dependents') return undefined;
  const edges = importsOfPackage(graph, name);
  const isOutside = edges.some(({ target }) => !target || target.endsWith('.d.ts'));
  if (edges.length === 0 || (namesakes.length > 0 && !isOutside)) return undefined;

  const manner = { detail, isWanted: globFilter(glob) };
  const places = inFileOrder(importerPlaces(edges, name, manner), manner);
  const { matches, gaps } = await castNet(view, { words: [name], glob });
  const loads = new RegExp(String.raw`["':]${escapeRegex(name)}["'/]|\b(import|require|use)\b`);
  const named = matches.filter(({ path, text }) => !isResolved(graph, path) && loads.test(text));

  const title = `dependents of the ${isOutside ? 'outside ' : ''}package ${name}`;
  const inCode = places.filter(({ path }) => !isTestFile(path));
  return [
    inCode.length > 0
      ? { title, places: inCode }
      : `No ${title}${places.length > 0 ? ' outside tests' : ''}.`,
    { title: 'tests', places: places.filter(({ path }) => isTestFile(path)) },
    ...unseenAnswer(graph, { matches: named, gaps }, 'file'),
    ...namesakesNote(namesakes),
  ];
}
