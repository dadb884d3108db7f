import { roleOf } from '../../core/file-roles';
import { globFilter } from '../../core/glob';
import type { Graph } from '../../graph/graph';
import type { CodeView } from '../view';
import { catalogueOf } from './catalogue';
import { findMentions } from './mentions';
import { findPointers, type Pointer, strengthOf } from './pointers';
import { ASIDE, matchTerms, stemShare, type TermMatches } from './rank-files';
import { type ReadSpan, readSpans } from './span-signals';
import { readTask, type Task } from './task';
import { chancesOf, FILE_WEIGHTS, type FileSignals, SPAN_WEIGHTS } from './weights';

/** What memory knows of where a task leads. Weights run from 0 to 1. */
export interface Leads {
  /** The files of past commits with such a message. */
  changedFor?: [path: string, weight: number][];
  activity?: [path: string, weight: number][];
  /** The code that recalled notes are tied to. */
  tied?: { path: string; name?: string }[];
}

export interface RankRequest {
  task: string;
  /** Files that the asker has changed, or is near. */
  files?: string[];
  glob?: string;
  leads?: Leads;
}

export interface RankedFile {
  path: string;
  signals: FileSignals;
  /** That this is the file meant, if one of the ranked files is. */
  chance: number;
  /** Best first, each with the chance that it is the one meant in this file. */
  spans: (ReadSpan & { chance: number })[];
}

export interface Ranking {
  files: RankedFile[];
  /** From 0 to 1: how much of the task one of the best places accounts for. An unrelated task has little. */
  coverage: number;
}

const CLOSELY_READ = 30;
/** The files whose imports are followed. */
const LEADERS = 5;
/** No span holds all of a long report, so its heaviest terms count as the whole. */
const AMPLE_TERMS = 8;
const ABOUT_ASIDES = { test: /\b(tests?|specs?)\b/i, docs: /\b(docs?|documentation|readme|adr|guide)\b/i };

const NO_SIGNALS = Object.fromEntries(Object.keys(FILE_WEIGHTS).map((name) => [name, 0])) as FileSignals;

function topOf(values: number[]): number {
  return values.reduce((top, value) => Math.max(top, value), 1e-9);
}

function ranked<Item extends { signals: Signals }, Signals extends Record<string, number>>(
  items: Item[],
  weights: Signals,
): (Item & { chance: number })[] {
  const chances = chancesOf(
    items.map(({ signals }) => signals),
    weights,
  );
  return items.map((item, at) => ({ ...item, chance: chances[at] ?? 0 })).sort((a, b) => b.chance - a.chance);
}

/** A task whose first line speaks of tests or docs may well mean them. */
function asideOf(role: keyof typeof ASIDE, text: string): number {
  const isAskedFor =
    (role === 'test' || role === 'docs') && ABOUT_ASIDES[role].test(text.split('\n', 1)[0] ?? '');
  return ASIDE[role] * (isAskedFor ? 0.5 : 1);
}

function neighboursOf(graph: Graph, path: string): string[] {
  return [...new Set(graph.importsOf(path).flatMap(({ target }) => target ?? []))];
}

/** The files worth reading closely, by what the index and memory say of them. */
function shortlist(
  graph: Graph,
  { task: text, glob, files = [], leads = {} }: RankRequest,
  task: Task,
  matches: TermMatches,
  pointers: Map<string, Pointer[]>,
): { path: string; signals: FileSignals }[] {
  const { roles } = catalogueOf(graph.snapshot);
  const isWanted = globFilter(glob);
  const [changedFor, activity] = [new Map(leads.changedFor), new Map(leads.activity)];
  const near = new Set(
    files.flatMap((path) => [
      ...neighboursOf(graph, path),
      ...graph.dependents(path).map((each) => each.path),
    ]),
  );
  const paths = [
    ...new Set([...matches.files.keys(), ...pointers.keys(), ...changedFor.keys(), ...near]),
  ].filter((path) => roles.has(path) && isWanted(path));
  const inSource = paths.filter((path) => roles.get(path) === 'source');
  const scale = (inSource.length > 0 ? inSource : paths).flatMap((path) => matches.files.get(path) ?? []);
  const [topWords, topPath] = [topOf(scale.map(({ words }) => words)), topOf(scale.map(({ path }) => path))];
  const candidates = paths.map((path) => {
    const match = matches.files.get(path) ?? { words: 0, path: 0 };
    const pointing = (kind: Pointer['kind']): number =>
      strengthOf(pointers.get(path)?.filter((pointer) => pointer.kind === kind) ?? []);
    const words = Math.min(1.2, match.words / topWords);
    const signals = {
      ...NO_SIGNALS,
      words,
      // Until the file is read, its words stand in for those of its best span.
      span: words,
      path: Math.min(1.2, match.path / topPath),
      defines: pointing('defines'),
      quoted: pointing('quoted'),
      remembered: Math.max(changedFor.get(path) ?? 0, pointing('remembered')),
      activity: activity.get(path) ?? 0,
      neighbours: Number(near.has(path)),
      aside: asideOf(roles.get(path) ?? 'data', text),
    };
    return { path, signals };
  });
  const named = ranked(candidates, FILE_WEIGHTS)
    .slice(0, CLOSELY_READ * 5)
    .map(({ path, signals }) => ({ path, signals: { ...signals, stem: stemShare(path, task) } }));
  return ranked(named, FILE_WEIGHTS).slice(0, CLOSELY_READ);
}

/** What the likeliest files import is likelier too. */
function creditNeighbours(graph: Graph, files: RankedFile[]): void {
  for (const leader of files.slice(0, LEADERS)) {
    const imported = neighboursOf(graph, leader.path);
    for (const { path, signals } of files) {
      if (path !== leader.path && imported.includes(path)) signals.neighbours += leader.chance;
    }
  }
}

function coverageOf(files: RankedFile[], { weights }: TermMatches): number {
  const heaviest = [...weights.values()].sort((a, b) => b - a).slice(0, AMPLE_TERMS);
  const whole = heaviest.reduce((sum, weight) => sum + weight, 0) || 1;
  const shares = files
    .slice(0, LEADERS)
    .flatMap(({ spans, signals }) => [
      signals.defines,
      signals.quoted,
      ...spans.map(({ held }) => held / whole),
    ]);
  return Math.min(1, topOf(shares));
}

/** The files that a task may be about, and their spans, best first. It needs no model. */
export async function rankCode(view: CodeView, request: RankRequest): Promise<Ranking> {
  const { graph } = view;
  const task = readTask(request.task);
  const matches = matchTerms(graph.snapshot, task);
  const tied = (request.leads?.tied ?? []).map(
    ({ path, name }): Pointer => ({ kind: 'remembered', path, name: name?.split('.').at(-1), strength: 1 }),
  );
  const pointers = Map.groupBy(
    [...(await findPointers(view, task, request.task)), ...tied],
    ({ path }) => path,
  );
  const candidates = shortlist(graph, request, task, matches, pointers);
  const mentions = await findMentions(
    view,
    candidates.map(({ path }) => path),
    [...task.terms.keys()],
  );

  const read = candidates.flatMap(({ path, signals }) => {
    const facts = graph.snapshot.facts(path);
    if (!facts || facts.nature === 'binary') return [];
    const sought = { task, weights: matches.weights };
    const spans = readSpans(facts, mentions.get(path) ?? [], pointers.get(path) ?? [], sought);
    signals.aside = asideOf(roleOf(path, facts), request.task);
    signals.size = Math.log(1 + facts.tokens / 100) / Math.log(100);
    return { path, signals, spans };
  });
  const best = (spans: ReadSpan[], name: keyof ReadSpan['signals']): number =>
    topOf(spans.map(({ signals }) => signals[name]));
  const everySpan = read.flatMap(({ spans }) => spans);
  const [words, title, pairs] = [
    best(everySpan, 'words'),
    best(everySpan, 'title'),
    best(everySpan, 'pairs'),
  ];
  const scored = read.map(({ path, signals, spans }) => {
    const own = { words: best(spans, 'words'), whole: best(spans, 'whole') };
    signals.span = own.words / words;
    signals.title = (best(spans, 'title') - 1e-9) / title;
    signals.pairs = (best(spans, 'pairs') - 1e-9) / pairs;
    for (const span of spans) {
      span.signals.words /= own.words;
      span.signals.whole /= own.whole;
      span.signals.title /= title;
      span.signals.pairs /= pairs;
    }
    return { path, signals, spans: ranked(spans, SPAN_WEIGHTS) };
  });
  creditNeighbours(graph, ranked(scored, FILE_WEIGHTS));
  const files = ranked(scored, FILE_WEIGHTS);
  return { files, coverage: coverageOf(files, matches) };
}
