import { roleOf } from '../../core/file-roles';
import { groupBy } from '../../core/grouping';
import type { Mention } from '../../core/link';
import { termsOf } from '../../core/terms';
import { stepwise } from '../../graph/pace';
import { paced } from '../paced';
import type { CodeView } from '../view';
import { matchTerms, weightOf } from './match-terms';
import { findMentions } from './mentions';
import { findPointers, type Pointer } from './pointers';
import { asideOf, type Candidate, type Clues, filesUsedBy, shortlist } from './shortlist';
import { type ReadSpan, readSpans } from './span-signals';
import { readTask } from './task';
import { FILE_WEIGHTS, type FileSignals, ranked, SPAN_WEIGHTS, topOf } from './weights';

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
  /** None when the task is not about this code. */
  files: RankedFile[];
  /** From 0 to 1: how much of the task one of the best places accounts for. An unrelated task has little. */
  coverage: number;
}

/** The markup that is kept once it has been read. */
const MOST_MARKUP = 20;
/** The files whose imports are followed. */
const LEADERS = 5;
/** No span holds all of a long report, so its heaviest terms count as the whole. */
const AMPLE_TERMS = 8;
/** Even an unrelated task shares a word or two with some file. Less coverage will do if most of its words are known. */
const ENOUGH = { coverage: 0.25, coverageIfKnown: 0.1, known: 0.6 };

async function gatherClues(view: CodeView, { task: text, leads }: RankRequest): Promise<Clues> {
  const task = readTask(text);
  const tied = (leads?.tied ?? []).map(
    ({ path, name }): Pointer => ({ kind: 'remembered', path, name: name?.split('.').at(-1), strength: 1 }),
  );
  const pointers = groupBy([...(await findPointers(view, task)), ...tied], ({ path }) => path);
  return { task, pointers, matches: matchTerms(view.graph.snapshot, task) };
}

/** The shortlist, with how much of the task each file holds in its whole text and its path. */
async function readShortlist(
  view: CodeView,
  request: RankRequest,
  clues: Clues,
): Promise<(Candidate & { mentions: Mention[] })[]> {
  const { weights } = clues.matches;
  const { likely, markup } = await paced(view, () => shortlist(view.graph, request, clues));
  const all = view.reader ? [...likely, ...markup] : likely;
  const found = await findMentions(
    view,
    all.map(({ path }) => path),
    [...weights.keys()],
  );
  const whole = weightOf(weights.keys(), weights) || 1;
  const read = all.map(({ path, signals }) => {
    const mentions = found.get(path) ?? [];
    const cover = weightOf([...mentions.map(([, term]) => term), ...termsOf(path)], weights) / whole;
    return { path, mentions, signals: { ...signals, cover, span: cover } };
  });
  const looked = ranked(read.slice(likely.length), FILE_WEIGHTS).slice(0, MOST_MARKUP);
  return [...read.slice(0, likely.length), ...looked].filter(
    ({ signals: { cover, path, defines, quoted, remembered, neighbours } }) =>
      cover + path + defines + quoted + remembered + neighbours > 0,
  );
}

/** Ranks the spans within each file, and gives each file the signals of its best. */
function weighSpans(files: (Candidate & { spans: ReadSpan[] })[]): Omit<RankedFile, 'chance'>[] {
  const best = (spans: ReadSpan[], name: 'words' | 'title'): number =>
    topOf(
      spans.map(({ signals }) => signals[name]),
      0,
    );
  const topWords = topOf(files.map(({ spans }) => best(spans, 'words')));
  const topTitle = topOf(files.map(({ spans }) => best(spans, 'title')));
  return files.map(({ path, signals, spans }) => {
    const [words, title] = [best(spans, 'words'), best(spans, 'title')];
    for (const span of spans) {
      span.signals.words /= words || 1;
      span.signals.title /= topTitle;
    }
    return {
      path,
      signals: { ...signals, span: words / topWords, title: title / topTitle },
      spans: ranked(spans, SPAN_WEIGHTS),
    };
  });
}

/** What the likeliest files use is likelier too. */
async function creditNeighbours(view: CodeView, files: RankedFile[]): Promise<void> {
  for (const leader of files.slice(0, LEADERS)) {
    const used = new Set(await paced(view, () => filesUsedBy(view.graph, leader.path)));
    for (const { path, signals } of files) {
      if (path !== leader.path && used.has(path)) signals.neighbours += leader.chance;
    }
  }
}

function coverageOf(files: RankedFile[], { matches }: Clues): number {
  const heaviest = [...matches.weights.values()].sort((a, b) => b - a).slice(0, AMPLE_TERMS);
  const whole = heaviest.reduce((sum, weight) => sum + weight, 0) || 1;
  const shares = files
    .slice(0, LEADERS)
    .flatMap(({ spans, signals }) => [
      signals.defines,
      signals.quoted,
      signals.stem,
      ...spans.map(({ held, isStray }) => (isStray && signals.path === 0 ? 0 : held / whole)),
    ]);
  return Math.min(1, topOf(shares, 0));
}

/** The files that a task may be about, and their spans, best first. It needs no model. */
export async function rankCode(view: CodeView, request: RankRequest): Promise<Ranking> {
  const { graph } = view;
  const clues = await gatherClues(view, request);
  const listed = await readShortlist(view, request, clues);
  const read = await paced(view, () =>
    stepwise(listed, ({ path, signals, mentions }) => {
      const facts = graph.snapshot.facts(path);
      if (!facts || facts.nature === 'binary') return [];
      const spans = readSpans(facts, mentions, clues.pointers.get(path) ?? [], clues.matches.weights);
      return [
        { path, spans, signals: { ...signals, aside: asideOf(path, roleOf(path, facts), clues.task) } },
      ];
    }),
  );
  const weighed = weighSpans(read);
  await creditNeighbours(view, ranked(weighed, FILE_WEIGHTS));
  const files = ranked(weighed, FILE_WEIGHTS);
  const coverage = coverageOf(files, clues);
  const least = clues.matches.known >= ENOUGH.known ? ENOUGH.coverageIfKnown : ENOUGH.coverage;
  // Whoever names files or a glob is asking about this code.
  const isAbout = coverage >= least || request.files?.length || request.glob;
  return { files: isAbout ? files : [], coverage };
}
