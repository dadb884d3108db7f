import { clip, countTokens } from '../core/budget';
import { cutPoint } from '../core/cutting';
import { dataLines, type LineRange, numberedLines, type SourceLines } from '../core/source';
import type { Place } from './place';
import type { CodeView } from './view';
import { noiseIn } from './without-noise';

const MOST_PLACES = 60;
const LINE_TOKENS = 60;

type Body = Required<Pick<Place, 'source' | 'numbered'>>;

/** A body without noise, cut to `budget` tokens, and the call that gets the rest. */
function bodyOf({ path, start }: LineRange, reply: SourceLines, budget: number): Body {
  const noise = noiseIn(path, reply.lines);
  const kept = reply.lines.map((_, at) => at).filter((at) => !noise[at]);
  const numbered = numberedLines(start, reply).filter((_, at) => !noise[at]);
  const source = dataLines(start, reply).filter((_, at) => !noise[at]);
  const count = cutPoint(numbered, budget);
  const rest = start + (kept[count] ?? reply.lines.length);
  const more = rest > reply.end ? [] : [`… read ${path}:${rest}-${reply.end}`];
  return { source: [...source.slice(0, count), ...more], numbered: [...numbered.slice(0, count), ...more] };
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
      place.source = [`  ${clip(dataLines(place.line, reply)[0]?.trim() ?? '', LINE_TOKENS)}`];
      place.numbered = numberedLines(place.line, reply).map((line) => clip(line, LINE_TOKENS));
    } else {
      const body = bodyOf(range, reply, room / Math.min(bodiesLeft--, 3));
      Object.assign(place, body);
      room -= countTokens(body.numbered.join('\n'));
    }
  }
}
