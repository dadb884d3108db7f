import { fits } from '../../core/budget';
import type { CodeSymbol, Graph } from '../../graph/graph';
import type { Manner } from '../describe';
import type { Answer, Place } from '../place';
import type { Catch } from '../text-net';
import { keyOf } from '../uses';

/** A walk over the graph stops at this size, and its answer says so. */
const MOST_VISITED = 1500;
/** What a reply that leaves places out spends on its title, headings and last lines. */
const FRAME_TOKENS = 50;

/** A symbol with its overloads and parts, or a file with all its definitions. */
export interface Target {
  path: string;
  symbols: CodeSymbol[];
  isFile: boolean;
  /** It was named by a route, so what only shares its handler's name is no use of it. */
  isRoute?: boolean;
  /** How the answer names it. */
  label: string;
  /** What else its name could have meant. */
  aside?: string[];
}

export interface Question extends Manner {
  graph: Graph;
  target: Target;
  depth: number;
  budget: number;
  /** The uses of the target that only a search of the text found. */
  unseen: Catch;
}

export type Relation = (question: Question) => Answer;

/** What each step finds, from `start` outwards. `step` returns its finds, and the symbols to go on from. */
export function walk<Found>(
  start: CodeSymbol[],
  depth: number,
  step: (symbols: CodeSymbol[], level: number) => { found: Found; next: CodeSymbol[] },
): { levels: Found[]; notes: string[] } {
  const visited = new Set(start.map(keyOf));
  const levels: Found[] = [];
  let frontier = start;
  for (let level = 1; level <= depth && (frontier.length > 0 || level === 1); level++) {
    if (level > 1 && visited.size > MOST_VISITED + start.length) {
      return {
        levels,
        notes: [`Stopped at depth ${level - 1}, which already reaches ${visited.size} symbols.`],
      };
    }
    const { found, next } = step(frontier, level);
    levels.push(found);
    frontier = next.filter((symbol) => !visited.has(keyOf(symbol)) && visited.add(keyOf(symbol)));
  }
  return { levels, notes: [] };
}

/** Whether a reply has no room for all of these. */
export function overflows(places: Place[], budget: number): boolean {
  const rows = places.slice(0, budget).map(({ path, line, name, note = '' }, at) => {
    const file = places[at - 1]?.path === path ? '' : path;
    return `${file}${line > 0 ? `:${line}` : ''} ${name} ${note}`.trimEnd();
  });
  return !fits(rows.join('\n'), budget - FRAME_TOKENS);
}

/** The title of the first level, and of each further one. */
export function titleAt(level: number, first: string): string {
  return level === 1 ? first : `depth ${level}`;
}

/** `answer`, with `nothing` before it if its first section is empty. */
export function orElse(nothing: string, answer: Answer): Answer {
  const [first] = answer;
  return typeof first === 'object' && first.places.length === 0 ? [nothing, ...answer] : answer;
}
