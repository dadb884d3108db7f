import type { Detail } from '../../core/detail';
import { globFilter } from '../../core/glob';
import { type LineRange, numberedLines } from '../../core/source';
import type { Decision } from '../../core/ties';
import { findDecisions } from '../decisions';
import { paced } from '../paced';
import type { CodeView } from '../view';
import { type Choice, chooseSpans } from './choose-spans';
import { type RankedFile, type Ranking, type RankRequest, rankCode } from './rank';
import { bestSymbols, describeFiles, type StartingFile } from './starting-files';
import { surroundingsOf } from './surroundings';

export interface CodeRequest extends RankRequest {
  detail: Detail;
  budget: number;
  /** Lines that the asker already has. A span that overlaps them is not shown. */
  leaveOut?: LineRange[];
}

/** A span with its source. */
export interface SourceSpan extends LineRange {
  /** The definition that it is, or is a part of. */
  symbol?: { name: string; start: number; end: number };
  /** That these are the lines meant, if the task is about this code. */
  chance: number;
  lines: string[];
  /** The same lines as a reply's text shows them. */
  numbered: string[];
}

/** The code half of the answer to a task, before it is fitted to a budget. */
export interface FoundCode {
  /** Best first. None when the task is not about this code. */
  files: StartingFile[];
  /** In the order in which they earn room. */
  spans: SourceSpan[];
  /** Who uses the best span, by which route, what it calls, and its tests. */
  surroundings: string[];
  decisions: Decision[];
  /** From 0 to 1: how sure it is that the task is about this code, and about the first files. */
  confidence: number;
  /** Whether source was wanted, and there is no link to give it. */
  lacksSource: boolean;
}

export const NO_CODE: FoundCode = {
  files: [],
  spans: [],
  surroundings: [],
  decisions: [],
  confidence: 0,
  lacksSource: false,
};

const FILES = { least: 5, most: 10, changed: 6, leading: 3 };
const LEAST_CHANCE = 0.004;

/** The files that are worth a line. */
export function likelyFiles({ files }: Ranking): RankedFile[] {
  return files.filter(({ chance }, at) => at < FILES.least || chance >= LEAST_CHANCE).slice(0, FILES.most);
}

async function readChoices({ graph, reader }: CodeView, choices: Choice[]): Promise<SourceSpan[]> {
  if (!reader || choices.length === 0) return [];
  const replies = await reader.excerpts({
    ranges: choices.map(({ path, start, end }) => ({ path, start, end })),
  });
  return choices.flatMap(({ path, start, owner, chance }, at) => {
    const reply = replies[at];
    if (!reply || 'refused' in reply || reply.lines.length === 0) return [];
    const { lines } = reply;
    const found = graph.symbol({ path, index: owner });
    const symbol = found && { name: found.qualifiedName, start: found.start, end: found.end };
    return {
      path,
      start,
      end: start + lines.length - 1,
      symbol,
      chance,
      lines,
      numbered: numberedLines(start, reply),
    };
  });
}

/** The files to start a task from, the source of their best spans, and what surrounds the very best. */
export async function findCode(view: CodeView, request: CodeRequest): Promise<FoundCode> {
  const { graph } = view;
  const { detail, budget, leaveOut = [] } = request;
  const isWanted = globFilter(request.glob);
  const changed = (request.files ?? [])
    .filter((path) => graph.snapshot.has(path) && isWanted(path))
    .slice(0, FILES.changed);
  const ranking = await rankCode(view, { ...request, files: changed });
  const { files: ranked, coverage } = ranking;
  if (changed.length === 0 && ranked.length === 0) return NO_CODE;

  const likely = likelyFiles(ranking);
  const listed = [...new Set([...changed, ...likely.map(({ path }) => path)])].map(
    (path) => ranked.find((file) => file.path === path) ?? { path, spans: [] },
  );
  const wantsSource = detail !== 'minimal';
  const [best] = wantsSource && likely[0] ? bestSymbols(graph, likely[0]) : [];
  const bestSpan = likely[0]?.spans.find(({ owner }) => owner === best?.index);
  const [files, spans, decisions] = await Promise.all([
    describeFiles(view, listed, changed, detail === 'full'),
    readChoices(view, wantsSource ? chooseSpans(graph, likely, budget, leaveOut) : []),
    findDecisions(view, { inView: best ? [{ path: best.path, name: best.qualifiedName }] : [], limit: 3 }),
  ]);
  const leading = likely.slice(0, FILES.leading).reduce((sum, { chance }) => sum + chance, 0);
  return {
    files,
    spans,
    surroundings:
      best && bestSpan ? await paced(view, () => surroundingsOf(graph, best, bestSpan, isWanted)) : [],
    decisions,
    confidence: Number((coverage * leading).toFixed(2)),
    lacksSource: wantsSource && !view.reader,
  };
}
