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
/** What a heading takes, and what a line's number does. */
const HEADING_TOKENS = 12;
const NUMBER_TOKENS = 2;
/** The best span is shown with the rest of its definition, if that takes no more than this share of the room. */
const WHOLE_SHARE = 0.25;
const MOST_FILES = 8;

function overlaps(left: LineRange, right: LineRange): boolean {
  return left.path === right.path && left.start <= right.end && right.start <= left.end;
}

/** Where something in a file matches, those spans and the ones next to them. Else the file matched as a whole. */
function nearMatches(spans: RankedFile['spans']): RankedFile['spans'] {
  const matching = spans.filter(({ held, signals }) => held + signals.named + signals.quoted > 0);
  const lines = new Set(matching.flatMap(({ start, end }) => [start - 1, start, end + 1]));
  return matching.length > 0 ? spans.filter(({ start, end }) => lines.has(start) || lines.has(end)) : spans;
}

/** The spans to show in about `room` tokens: the best, and then those that give the most chance for their tokens. */
export function chooseSpans(
  graph: Graph,
  files: RankedFile[],
  room: number,
  leaveOut: LineRange[],
): Choice[] {
  const all = files.slice(0, MOST_FILES).flatMap(({ path, chance, spans }) => {
    const { tokens = 0, lines = 1 } = graph.snapshot.facts(path) ?? {};
    return nearMatches(spans).map(({ start, end, owner, chance: share }) => ({
      path,
      start,
      end,
      owner,
      chance: chance * share,
      tokens: HEADING_TOKENS + (end - start + 1) * (tokens / lines + NUMBER_TOKENS),
    }));
  });
  const [best] = all;
  const definition = best && graph.snapshot.facts(best.path)?.definitions[best.owner];
  const parts = definition ? all.filter((span) => overlaps(span, { ...definition, path: best.path })) : [];
  const isShort = parts.reduce((sum, { tokens }) => sum + tokens, 0) <= room * WHOLE_SHARE;
  const worth = ({ chance, tokens }: Choice): number => chance / tokens;
  const others = all
    .filter((span) => worth(span) * TOKENS_PER_CHANCE >= 1)
    .sort((a, b) => worth(b) - worth(a));
  const ordered = new Set([...all.slice(0, 1), ...(isShort ? parts : []), ...others]);
  // The estimates are rough, so there is some to spare.
  let left = room * 1.5;
  return [...ordered].filter((span) => {
    if (left <= 0 || leaveOut.some((range) => overlaps(range, span))) return false;
    left -= span.tokens;
    return true;
  });
}
