import { fits, largestFitting } from '../core/budget';
import { tally } from '../core/grouping';
import type { Answer, Place, Section } from '../queries/place';

/** A list this short spells out every `path:line`. In a longer one, a path is not repeated. */
export const SHORT_LIST = 8;
/** Even a short list stops repeating paths when they would take more than this many characters in all. */
const MOST_REPEATED = 240;

function labelOf({ name, note }: Place): string {
  return [name, note].filter(Boolean).join(' ');
}

/** With `sharesLabels`, neighbours that say the same of one file, such as two calls in one function, share a row. */
function rowsOf(places: Place[], sharesLabels: boolean): { place: Place; lines: number[] }[] {
  const rows: { place: Place; lines: number[] }[] = [];
  for (const place of places) {
    const last = rows.at(-1);
    const repeats = sharesLabels && last?.place.path === place.path && labelOf(last.place) === labelOf(place);
    const joins = place.isShownAbove || (repeats && !place.source && !place.end);
    if (!last || !joins) rows.push({ place, lines: [place.line] });
    else if (!last.lines.includes(place.line)) last.lines.push(place.line);
  }
  return rows;
}

/** One line for each place, as `path:line name note`, and under it any source. Line 0 is a whole file. */
export function placeLines(places: Place[], total: number = places.length): string[] {
  const repeated = places.filter(({ path }, at) => places[at - 1]?.path === path).map(({ path }) => path);
  const isShort = total <= SHORT_LIST && repeated.join('').length <= MOST_REPEATED;
  const rows = rowsOf(places, !isShort);
  return rows.flatMap(({ place, lines }, index) => {
    const range = place.end && place.end > place.line ? `-${place.end}` : '';
    const position = place.line > 0 ? `:${lines.join(',')}${range}` : '';
    const continues = !isShort && position !== '' && rows[index - 1]?.place.path === place.path;
    const line = `${continues ? ' ' : place.path}${position} ${labelOf(place)}`.trimEnd();
    return [line, ...(place.numbered ?? [])];
  });
}

export function sectionLines({ title, places, total = places.length }: Section, shown: number): string[] {
  if (total === 0) return [];
  const count = shown < total ? `${shown} of ${total}` : total;
  const heading = title ? [`${title} (${count})${shown > 0 ? ':' : ''}`] : [];
  return [...heading, ...placeLines(places.slice(0, shown), total)];
}

/**
 * Sections of places within `budget` tokens, between lines of plain text. Every section keeps its total.
 * Earlier sections get more of the room, and `more('7 more')` ends a text that leaves some places out.
 */
export function fitSections(
  parts: (Section | string)[],
  budget: number,
  more: (leftOut: string) => string,
): string {
  const sections = parts.filter((part) => typeof part !== 'string').filter(({ places }) => places.length > 0);
  // Places are admitted one at a time, and each section admits half as often as the one before it.
  const turns = sections
    .flatMap((section, rank) =>
      section.places.map((_, at) => ({ section, due: at * 2 ** Math.min(rank, 3) })),
    )
    .sort((left, right) => left.due - right.due);
  const textOf = (count: number): string => {
    const shown = tally(turns.slice(0, count).map(({ section }) => section));
    const lines = parts.flatMap((part) =>
      typeof part === 'string' ? part : sectionLines(part, shown.get(part) ?? 0),
    );
    const all = sections.reduce((sum, { places, total = places.length }) => sum + total, 0);
    const cut = sections.filter(
      (section) => (shown.get(section) ?? 0) < (section.total ?? section.places.length),
    );
    // The count stands below the last list, and would be read as that list's.
    const scope = cut.length > 1 ? ` in ${cut.length} lists` : cut[0] === sections.at(-1) ? '' : ' above';
    return [...lines, ...(count < all ? [more(`${all - count} more${scope}`)] : [])].join('\n');
  };
  // No place takes less than a token.
  return textOf(largestFitting(Math.min(turns.length, budget), (count) => fits(textOf(count), budget)));
}

/** The reply of a tool whose answer a glob can narrow. */
export function renderAnswer(answer: Answer, { budget }: { budget: number }): string {
  return fitSections(answer, budget, (rest) => `… ${rest}. Narrow with glob, or raise budget.`);
}
