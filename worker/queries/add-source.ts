import { clip, countTokens } from '../core/budget';
import { cutPoint } from '../core/cutting';
import { anchoredLine, type LineRange, type SourceLines } from '../core/source';
import type { Place } from './place';
import type { CodeView } from './view';
import { noiseIn } from './without-noise';

const MOST_PLACES = 60;
const LINE_TOKENS = 60;

/** A range's lines as they are shown. */
export function shownLines(start: number, { lines, anchors }: SourceLines): string[] {
  return anchors ? lines.map((line, at) => anchoredLine(start + at, anchors[at] ?? '', line)) : lines;
}

/** A body without noise, cut to `budget` tokens, and the call that gets the rest. */
function bodyOf({ path, start }: LineRange, source: SourceLines, budget: number): string[] {
  const noise = noiseIn(path, source.lines);
  const kept = source.lines.map((_, at) => at).filter((at) => !noise[at]);
  const shown = shownLines(start, source);
  const body = kept.map((at) => shown[at] ?? '');
  const count = cutPoint(body, budget);
  const rest = start + (kept[count] ?? source.lines.length);
  return rest > source.end ? body : [...body.slice(0, count), `… read ${path}:${rest}-${source.end}`];
}

/**
 * Fills in the source of the first places: the body of a range, and otherwise the one line. The bodies
 * share `budget` tokens. Without a reader nothing is added.
 */
export async function addSource({ reader }: CodeView, places: Place[], budget: number): Promise<void> {
  const chosen = places.filter(({ line, source }) => line > 0 && !source).slice(0, MOST_PLACES);
  if (!reader || chosen.length === 0) return;
  const ranges = chosen.map(({ path, line, end = line }) => ({ path, start: line, end }));
  const replies = await reader.excerpts({ ranges });
  let room = budget;
  let bodiesLeft = chosen.filter(({ end }) => end !== undefined).length;
  for (const [at, place] of chosen.entries()) {
    const [range, reply] = [ranges[at], replies[at]];
    if (!range || !reply || 'refused' in reply) continue;
    if (place.end === undefined) {
      place.source = [`  ${clip(shownLines(place.line, reply)[0]?.trim() ?? '', LINE_TOKENS)}`];
    } else {
      place.source = bodyOf(range, reply, room / Math.min(bodiesLeft--, 3));
      room -= countTokens(place.source.join('\n'));
    }
  }
}
