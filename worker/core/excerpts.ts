import { clip, countTokens, fitLines, fits, largestFitting } from './budget';
import { cutPoint } from './cutting';
import { withoutNumber } from './source';

/** What `read` has to say about one of its paths. */
export type Excerpt =
  /** `numbered` holds `lines` as the text shows them. */
  | { form: 'source'; path: string; start: number; end: number; lines: string[]; numbered: string[] }
  /** `versions` go from the fullest to the shortest, and the first that fits is shown. */
  | {
      form: 'outline';
      path: string;
      range?: { start: number; end: number };
      heading: string;
      versions: string[][];
      more: string;
    }
  | { form: 'note'; text: string };

export interface Reading {
  excerpts: Excerpt[];
  /** What was decided about the code in view, a line each. */
  decisions: string[];
}

interface FittedExcerpt {
  text: string;
  /** How many lines of source it shows whole. */
  shown: number;
}

function headingOf({ path, start }: { path: string; start: number }, count: number): string {
  return `${path}:${start}${count > 1 ? `-${start + count - 1}` : ''}`;
}

/** An excerpt with nothing left out. Undefined for source that is too long to have been fetched whole. */
export function wholeText(excerpt: Excerpt): string | undefined {
  if (excerpt.form === 'note') return excerpt.text;
  if (excerpt.form === 'outline')
    return [excerpt.heading, ...(excerpt.versions[0] ?? []), excerpt.more].join('\n');
  const { start, end, numbered } = excerpt;
  return start + numbered.length > end
    ? [headingOf(excerpt, numbered.length), ...numbered].join('\n')
    : undefined;
}

function fitSource(excerpt: Excerpt & { form: 'source' }, budget: number): FittedExcerpt {
  const { path, start, end, numbered: lines } = excerpt;
  const heading = (count: number): string => headingOf(excerpt, count);
  const more = (count: number): string =>
    `… ${end - start - count + 1} more lines: read ${path}:${start + count}-${end}`;
  const whole = wholeText(excerpt);
  if (whole !== undefined && fits(whole, budget)) return { text: whole, shown: lines.length };

  const room = budget - countTokens(`${heading(lines.length)}\n${more(0)}`) - 4;
  const count = cutPoint(lines, room);
  if (count > 0)
    return { text: [heading(count), ...lines.slice(0, count), more(count)].join('\n'), shown: count };
  const length = withoutNumber(lines[0] ?? '').length;
  const ending = `… the line is cut, of ${length} characters or more. Raise budget, or search for a part of it.`;
  const part = clip(lines[0] ?? '', room - countTokens(ending));
  return { text: [heading(1), part, ending, ...(end > start ? [more(1)] : [])].join('\n'), shown: 0 };
}

function fitExcerpt(excerpt: Excerpt, budget: number): FittedExcerpt {
  if (excerpt.form === 'note') return { text: clip(excerpt.text, budget), shown: 0 };
  if (excerpt.form === 'source') return fitSource(excerpt, budget);
  const { heading, versions, more } = excerpt;
  const texts = versions.map((lines, at) => [heading, ...lines, at > 0 ? `… shortened. ${more}` : more]);
  const fitting = texts.map((lines) => lines.join('\n')).find((text) => fits(text, budget));
  const shortest = [heading, ...(versions.at(-1) ?? [])];
  return { text: fitting ?? fitLines(shortest, budget, (count) => `… ${count} more. ${more}`), shown: 0 };
}

/** Each excerpt gets an equal share of `budget`, and what a short one leaves goes to the longer ones. */
function fitExcerpts(excerpts: Excerpt[], budget: number): FittedExcerpt[] {
  const sized = excerpts.map((excerpt) => {
    const fitted = fitExcerpt(excerpt, budget);
    return { excerpt, fitted, tokens: excerpts.length > 1 ? countTokens(fitted.text) : 0 };
  });
  let room = budget - excerpts.length;
  for (const [at, entry] of sized.toSorted((left, right) => left.tokens - right.tokens).entries()) {
    const share = Math.floor(room / (sized.length - at));
    if (entry.tokens > share) entry.fitted = fitExcerpt(entry.excerpt, share);
    room -= entry.tokens > share ? countTokens(entry.fitted.text) : entry.tokens;
  }
  return sized.map(({ fitted }) => fitted);
}

/** The lines about decisions, in at most a quarter of `budget`. */
export function fitDecisions(decisions: string[], budget: number): string[] {
  const linesOf = (count: number): string[] =>
    count > 0 ? ['decisions:', ...decisions.slice(0, count)] : [];
  return linesOf(largestFitting(decisions.length, (count) => fits(linesOf(count).join('\n'), budget / 4)));
}

/** What the decisions leave of `budget` to the excerpts. */
export function roomBeside(decisions: string[], budget: number): number {
  const decided = fitDecisions(decisions, budget).join('\n');
  return budget - (decided ? countTokens(decided) + 1 : 0);
}

export function fitReading(
  { excerpts, decisions }: Reading,
  budget: number,
): { text: string; fitted: FittedExcerpt[] } {
  const decided = fitDecisions(decisions, budget).join('\n');
  const fitted = fitExcerpts(excerpts, roomBeside(decisions, budget));
  return { text: [...(decided ? [decided] : []), ...fitted.map(({ text }) => text)].join('\n\n'), fitted };
}
