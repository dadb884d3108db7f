import { roleOf } from '../core/file-roles';
import { isNamedAfter, nearness, roleRank } from '../core/nearness';
import type { CodeSymbol, Graph } from '../graph/graph';
import { addSource } from './add-source';
import {
  definitionPlace,
  definitionSection,
  isInTest,
  listOf,
  type Manner,
  shortSignature,
  splitByTest,
  useSection,
} from './describe';
import { lookalikes } from './lookalikes';
import { unreadNote } from './namesakes';
import { paced } from './paced';
import { type Answer, type Place, placeOf } from './place';
import { implementationsOf, isPrototype, type Subject } from './same-symbol';
import { findUnseenUses, NOTHING_UNSEEN, unseenAnswer } from './unseen';
import { calleesOf, distinctSymbols, keyOf, LINKS, usesOf } from './uses';
import type { CodeView } from './view';

/** Counting uses resolves calls, so only the first definitions are counted. */
const MOST_COUNTED = 25;
/** Of several definitions, this many show their usages. */
const MOST_DETAILED = 2;
const MOST_NEIGHBOURS = 8;
const MOST_OTHER_PLACES = 3;

interface Ranked {
  subject: Subject;
  score: number;
  uses?: number;
}

function baseScore(graph: Graph, [symbol]: Subject, near?: string): number {
  const { path, name, kind } = symbol;
  const role = isInTest(graph, path, symbol) ? 'test' : roleOf(path, graph.snapshot.facts(path));
  const isImported = near !== undefined && graph.importsOf(near).some(({ target }) => target === path);
  const closeness = 60 * nearness(path, near) + (isImported ? 35 : 0);
  const isValue = kind === 'field' || kind === 'constant';
  return (
    closeness + (isNamedAfter(path, name) ? 3 : 0) - (isValue ? 2 : 0) - 10 * Math.min(roleRank(role), 3)
  );
}

function rank(graph: Graph, subjects: Subject[], near?: string): Ranked[] {
  const byScore = (left: Ranked, right: Ranked): number => right.score - left.score;
  const ranked: Ranked[] = subjects.map((subject) => ({ subject, score: baseScore(graph, subject, near) }));
  if (ranked.length === 1) return ranked;
  for (const entry of ranked.sort(byScore).slice(0, MOST_COUNTED)) {
    // A call through an interface counts for the interface, which then stands before its implementations.
    entry.uses = usesOf(graph, entry.subject).uses.filter(({ via }) => !via).length;
    entry.score += Math.min(Math.log2(1 + entry.uses), 6);
  }
  return ranked.sort(byScore);
}

/** Of overloads or parts, the longest. */
function mainOf(subject: Subject): CodeSymbol {
  return subject.reduce((best, next) => (next.end - next.line > best.end - best.line ? next : best));
}

/** How many overloads a subject has, and its places in other files than that of `main`. */
function restOf(graph: Graph, subject: Subject, main: CodeSymbol): (string | false)[] {
  const overloads = subject.filter((symbol) => !symbol.partial && !isPrototype(graph, symbol)).length;
  const elsewhere = subject.filter(({ path }) => path !== main.path);
  const relation = elsewhere.every((symbol) => isPrototype(graph, symbol)) ? 'declared' : 'also';
  const places = elsewhere.map(({ path, line }) => `${path}:${line}`);
  return [
    overloads > 1 && `${overloads} overloads`,
    places.length > 0 && `${relation} at ${listOf(places, MOST_OTHER_PLACES)}`,
  ];
}

function definitionOf(graph: Graph, { subject, uses }: Ranked, { detail }: Manner): Place {
  const symbol = mainOf(subject);
  const counted = uses && `${uses} ${uses === 1 ? 'use' : 'uses'}`;
  const notes = [
    symbol.role === 'route' ? 'route' : symbol.kind,
    counted,
    ...restOf(graph, subject, symbol),
  ].filter(Boolean);
  const place = definitionPlace(symbol, detail === 'full' ? 'standard' : detail, notes.join(', '));
  return { ...place, end: symbol.end };
}

/** The signatures of what a body depends on: the members of its own type that it uses, and what else it calls. */
function neighboursOf(graph: Graph, symbol: CodeSymbol): Answer {
  const isInside = ({ path, line }: { path: string; line: number }): boolean =>
    path === symbol.path && symbol.start <= line && line <= symbol.end;
  const owner = symbol.qualifiedName.slice(0, -symbol.name.length);
  const isSibling = (other: CodeSymbol): boolean =>
    owner !== '' && other.qualifiedName === owner + other.name;
  const called = calleesOf(graph, symbol).map(({ callee }) => callee);
  const mentioned = graph
    .referencesIn(symbol.path)
    .filter(isInside)
    .flatMap(({ target }) => graph.symbol(target) ?? []);
  const section = (title: string, symbols: CodeSymbol[]): Answer[number] => {
    const outer = distinctSymbols(symbols).filter((other) => !isInside(other));
    const places = outer
      .slice(0, MOST_NEIGHBOURS)
      .map((other) => ({ ...placeOf(other), name: shortSignature(other) }));
    return { title, places, total: outer.length };
  };
  return [
    section(
      'it calls',
      called.filter((callee) => !isSibling(callee)),
    ),
    section('members it uses', [...called, ...mentioned].filter(isSibling)),
  ];
}

async function expandSymbols(view: CodeView, symbols: CodeSymbol[], budget: number): Promise<Answer> {
  const bodies = symbols.map((symbol) => ({ symbol, place: definitionPlace(symbol, 'full', symbol.kind) }));
  await addSource(
    view,
    bodies.map(({ place }) => place),
    budget * 0.65,
  );
  return bodies.flatMap(({ symbol, place }) => [
    { places: [place.source ? place : definitionPlace(symbol, 'standard')] },
    ...neighboursOf(view.graph, symbol),
  ]);
}

function usageSections(
  graph: Graph,
  subject: Subject,
  suffix: string,
  manner: Manner & { isRoute?: boolean },
): Answer {
  const { uses, possible } = usesOf(graph, subject);
  const [code, tests] = splitByTest(graph, uses);
  const implementations = distinctSymbols(subject.flatMap((symbol) => implementationsOf(graph, symbol)));
  const brief: Manner = { ...manner, detail: manner.detail === 'full' ? 'minimal' : manner.detail };
  return [
    definitionSection(`implementations${suffix}`, implementations, brief),
    useSection(
      `usages${suffix}`,
      code.filter(({ isLink }) => !isLink),
      brief,
    ),
    useSection(
      `${LINKS}${suffix}`,
      code.filter(({ isLink }) => isLink),
      brief,
    ),
    useSection(`tests${suffix}`, tests, brief),
    ...(suffix || manner.isRoute ? [] : [useSection('possible, by name alone', possible, brief)]),
  ];
}

/** Definitions, best first, and then the implementations, usages and tests of the best. */
export async function describeSubjects(
  view: CodeView,
  subjects: Subject[],
  request: Manner & { expand: number; budget: number; glob?: string; isRoute?: boolean },
  unread = 0,
): Promise<Answer> {
  const { graph } = view;
  const ranked = await paced(view, () => rank(graph, subjects, request.near));
  const wanted = ranked.filter(({ subject }) => subject.some(({ path }) => request.isWanted(path)));
  // The implementations of the best have a section of their own.
  const below = await paced(
    view,
    () => new Set(wanted[0]?.subject.flatMap((symbol) => graph.implementations(symbol)).map(keyOf)),
  );
  const listed = wanted.filter(
    ({ subject }, at) => at < Math.max(request.expand, 1) || !below.has(keyOf(subject[0])),
  );
  const expanded = listed.slice(0, request.expand).map(({ subject }) => mainOf(subject));
  const detailed = (listed.length > 0 ? listed : ranked).slice(0, MOST_DETAILED);
  const usagesOf = ({ subject }: Ranked): Answer => {
    const [{ qualifiedName, path }] = subject;
    const isUnique = ranked.filter((other) => other.subject[0].qualifiedName === qualifiedName).length === 1;
    const suffix = listed.length === 1 ? '' : ` of ${isUnique ? '' : `${path}#`}${qualifiedName}`;
    return usageSections(graph, subject, suffix, request);
  };
  const usages = await paced(view, () => detailed.flatMap(usagesOf));
  // The text of a name with so many definitions says nothing about one of them.
  const best = unread > 0 ? undefined : detailed[0]?.subject;
  const unseen = best
    ? await findUnseenUses(view, best, { glob: request.glob, isRoute: request.isRoute })
    : NOTHING_UNSEEN;
  const definitions = listed.slice(expanded.length).map((entry) => definitionOf(graph, entry, request));
  return [
    ...(await expandSymbols(view, expanded, request.budget)),
    { title: expanded.length > 0 ? 'other definitions' : 'definitions', places: definitions },
    ...(await paced(view, () => lookalikes(graph, subjects, request))),
    ...unreadNote(subjects[0]?.[0].name ?? '', unread),
    ...usages,
    ...unseenAnswer(graph, unseen),
    ...(listed.slice(MOST_DETAILED).some(({ uses }) => uses)
      ? ["For another's usages, search its file:line."]
      : []),
  ];
}
