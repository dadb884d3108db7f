import type { LineRange } from '../../core/source';
import type { Graph } from '../../graph/graph';
import type { RankedFile } from './rank';

/** Lines worth showing, with the chance that they are the ones meant. */
export interface Choice extends LineRange {
  owner: number;
  chance: number;
  /** An estimate. */
  tokens: number;
}

/** A second turn costs thousands of tokens, so a span is worth its own while it has a chance of 1 in this many. */
const TOKENS_PER_CHANCE = 20_000;
/** Whoever gives more room than this wants to see more, and a span then needs less of a chance. */
const USUAL_ROOM = 2500;
/** What a heading takes, and what a line's number does. */
const HEADING_TOKENS = 12;
const NUMBER_TOKENS = 2;
/** The best span is shown with the rest of its file or definition, if that takes no more than this share of the room. */
const WHOLE_SHARE = { file: 0.3, definition: 0.5 };
const MOST_FILES = 5;
const LONGEST_GAP = 3;

function overlaps(left: LineRange, right: LineRange): boolean {
  return left.path === right.path && left.start <= right.end && right.start <= left.end;
}

/** Where something in a file matches, those spans and the ones next to them. Else the file matched as a whole. */
function nearMatches(spans: RankedFile['spans']): RankedFile['spans'] {
  const matching = spans.filter(({ held, signals }) => held + signals.named + signals.quoted > 0);
  const lines = new Set(matching.flatMap(({ start, end }) => [start - 1, start, end + 1]));
  return matching.length > 0 ? spans.filter(({ start, end }) => lines.has(start) || lines.has(end)) : spans;
}

/** An estimate of what some of a file's lines take in a reply. */
function tokensIn(graph: Graph, { path, start, end }: LineRange): number {
  const { tokens = 0, lines = 1 } = graph.snapshot.facts(path) ?? {};
  return HEADING_TOKENS + (end - start + 1) * (tokens / lines + NUMBER_TOKENS);
}

function choicesIn(graph: Graph, { path, chance }: RankedFile, spans: RankedFile['spans']): Choice[] {
  return spans.map(({ start, end, owner, chance: share }) => ({
    path,
    start,
    end,
    owner,
    chance: chance * share,
    tokens: tokensIn(graph, { path, start, end }),
  }));
}

/** The best span's whole file if that is short, or else its whole definition if that is. */
function wholeAround(graph: Graph, best: Choice, room: number): LineRange {
  const { path } = best;
  const { lines = 1, definitions = [] } = graph.snapshot.facts(path) ?? {};
  const file = { path, start: 1, end: lines };
  if (tokensIn(graph, file) <= room * WHOLE_SHARE.file) return file;
  const { start, end } = definitions[best.owner] ?? best;
  return tokensIn(graph, { path, start, end }) <= room * WHOLE_SHARE.definition ? { path, start, end } : best;
}

/** Each span runs on to one that follows closely. The lines between cost less than a second heading. */
function closeGaps(chosen: Choice[]): Choice[] {
  return chosen.map((span) => {
    const starts = chosen.flatMap(({ path, start }) => (path === span.path && start > span.end ? start : []));
    const next = Math.min(...starts);
    return next - span.end - 1 <= LONGEST_GAP ? { ...span, end: next - 1 } : span;
  });
}

/** The spans to show in about `room` tokens: the best, and then those that give the most chance for their tokens. */
export function chooseSpans(
  graph: Graph,
  files: RankedFile[],
  room: number,
  leaveOut: LineRange[],
): Choice[] {
  const all = files.slice(0, MOST_FILES).flatMap((file) => choicesIn(graph, file, nearMatches(file.spans)));
  const [[first], [best]] = [files, all];
  if (!first || !best) return [];
  const whole = wholeAround(graph, best, room);
  const parts = choicesIn(graph, first, first.spans).filter((span) => overlaps(span, whole));
  const worth = ({ chance, tokens }: Choice): number => chance / tokens;
  const leastWorth = Math.min(1, USUAL_ROOM / room) ** 2 / TOKENS_PER_CHANCE;
  const others = all
    .filter((span) => !overlaps(span, whole) && worth(span) >= leastWorth)
    .sort((a, b) => worth(b) - worth(a));
  // The estimates are rough, so there is some to spare.
  let left = room * 1.5;
  const chosen = [best, ...parts.filter(({ start }) => start !== best.start), ...others].filter((span) => {
    if (left <= 0 || leaveOut.some((range) => overlaps(range, span))) return false;
    left -= span.tokens;
    return true;
  });
  return closeGaps(chosen);
}
