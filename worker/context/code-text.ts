import { countTokens, fits, largestFitting } from '../core/budget';
import type { LineRange } from '../core/source';
import type { FoundCode, SourceSpan } from '../queries/context';
import type { StartingFile } from '../queries/context/starting-files';

/** Lines of source that a reply shows. */
export interface ShownSpan extends LineRange {
  /** The definitions that they are of. */
  symbols: string[];
  /** That the lines meant are among these, if the task is about this code. */
  chance: number;
  source: string[];
}

interface PackedCode {
  text: string;
  spans: ShownSpan[];
}

/** Spans that touch, with the heading and lines that show them. */
interface Block {
  span: ShownSpan;
  lines: string[];
}

const NO_SOURCE = 'No source without a link: run `sheaf up` in the checkout.';
const OTHER_PLACES = 'Other places:';
const MOST_NAMES = 3;
const FEWEST_CUT_LINES = 4;
/** The share of the budget that the lines under the source may take. */
const NOTES_SHARE = 0.15;

/** A file's spans in the order of its lines, with those that touch joined. */
function runsOf(spans: SourceSpan[]): SourceSpan[][] {
  const runs: SourceSpan[][] = [];
  for (const span of spans.toSorted((left, right) => left.start - right.start)) {
    const run = runs.at(-1);
    if (run && run.at(-1)?.end === span.start - 1) run.push(span);
    else runs.push([span]);
  }
  return runs;
}

function blockOf(path: string, run: SourceSpan[]): Block {
  const all = run.flatMap(({ lines }) => lines);
  const [from, to] = [all.findIndex((line) => line.trim()), all.findLastIndex((line) => line.trim()) + 1];
  const start = (run[0]?.start ?? 1) + from;
  const end = start + to - from - 1;
  const source = all.slice(from, to);
  const numbered = run.flatMap((span) => span.numbered).slice(from, to);
  const symbols = [...new Map(run.flatMap(({ symbol }) => (symbol ? [[symbol.name, symbol]] : []))).values()];
  const names = symbols
    .filter(({ name }) => !symbols.some((inner) => inner.name.startsWith(`${name}.`)))
    .slice(0, MOST_NAMES)
    .map((symbol) =>
      symbol.start < start || symbol.end > end
        ? `in ${symbol.name} (${symbol.start}-${symbol.end})`
        : symbol.name,
    );
  const chance = Number(run.reduce((sum, span) => sum + span.chance, 0).toFixed(3));
  return {
    span: { path, start, end, symbols: symbols.map(({ name }) => name), chance, source },
    lines: [`${path}:${start}-${end} ${names.join(', ')}`.trimEnd(), ...numbered],
  };
}

function placeLine({ path, changed, symbols }: StartingFile): string {
  const places = symbols.map(({ name, line, end, part, routes }) => {
    const place = part ? `${part.start}-${part.end} in` : `${line}${end > line ? `-${end}` : ''}`;
    return `:${place} ${name}${routes ? ` ${routes}` : ''}`;
  });
  return path + places.join(', ') + (changed ? '; changed' : '');
}

function blocksOf(path: string, chosen: SourceSpan[]): Block[] {
  return runsOf(chosen.filter((span) => span.path === path))
    .filter((run) => run.some(({ lines }) => lines.some((line) => line.trim())))
    .map((run) => blockOf(path, run));
}

/** The files in their order, each as its chosen spans or else as one line. */
function layOut(files: StartingFile[], chosen: SourceSpan[], notes: string[]): PackedCode {
  const laid = files.map((file) => ({ file, blocks: blocksOf(file.path, chosen) }));
  const lastShown = laid.findLastIndex(({ blocks }) => blocks.length > 0);
  const lines = laid.flatMap(({ file, blocks }, at) => [
    ...(at > 0 && at === lastShown + 1 ? [OTHER_PLACES] : []),
    ...(blocks.length > 0 ? blocks.flatMap((block) => block.lines) : [placeLine(file)]),
  ]);
  return {
    text: files.length === 0 ? '' : ['Start from:', ...lines, ...notes].join('\n'),
    spans: laid.flatMap(({ blocks }) => blocks.map(({ span }) => span)),
  };
}

function firstLinesOf(span: SourceSpan, count: number): SourceSpan {
  const [lines, numbered] = [span.lines.slice(0, count), span.numbered.slice(0, count)];
  return { ...span, end: span.start + count - 1, lines, numbered };
}

/** The spans that fit `room` tokens, in their order. The best is cut if need be, and never gives way to a lesser one. */
function spansWithin(files: StartingFile[], spans: SourceSpan[], room: number): SourceSpan[] {
  const costs = new Map(files.map((file) => [file.path, countTokens(placeLine(file))]));
  const chosen: SourceSpan[] = [];
  let left = room;
  const extraFor = (span: SourceSpan): number => {
    const before = costs.get(span.path) ?? 0;
    const text = blocksOf(span.path, [...chosen, span]).flatMap(({ lines }) => lines);
    return text.length > 0 ? countTokens(text.join('\n'), before + left) - before : 0;
  };
  const cutToFit = (span: SourceSpan): SourceSpan =>
    firstLinesOf(
      span,
      largestFitting(span.lines.length, (count) => extraFor(firstLinesOf(span, count)) <= left),
    );
  for (const [at, whole] of spans.filter(({ path }) => costs.has(path)).entries()) {
    const span = at === 0 && extraFor(whole) > left ? cutToFit(whole) : whole;
    if (span.lines.length < Math.min(whole.lines.length, FEWEST_CUT_LINES)) break;
    const extra = extraFor(span);
    if (extra > left) continue;
    left -= extra;
    costs.set(span.path, (costs.get(span.path) ?? 0) + extra);
    chosen.push(span);
  }
  return chosen;
}

/** As many of the best files as fit, a line each. */
function placesWithin({ files }: FoundCode, budget: number): StartingFile[] {
  if (fits(layOut(files, [], []).text, budget)) return files;
  const brief = files.map((file) => ({ ...file, symbols: file.symbols.slice(0, 1) }));
  return brief.slice(
    0,
    largestFitting(brief.length, (count) => fits(layOut(brief.slice(0, count), [], []).text, budget)),
  );
}

export function placesText(code: FoundCode, budget: number): string {
  return layOut(placesWithin(code, budget), [], []).text;
}

/** The code within `budget` tokens. Places come first, then what surrounds the best, and source has the rest. */
export function packCode(code: FoundCode, decisions: string[], budget: number): PackedCode {
  const reason = code.lacksSource ? [NO_SOURCE] : [];
  const files = placesWithin(code, budget - countTokens(reason.map((line) => `\n${line}`).join('')));
  let left = budget - countTokens(layOut(files, [], reason).text);
  let notesLeft = code.spans.length > 0 ? Math.min(left, budget * NOTES_SHARE) : left;
  const notes = [...decisions, ...code.surroundings].filter((line) => {
    const tokens = countTokens(line) + 1;
    if (tokens > notesLeft) return false;
    notesLeft -= tokens;
    left -= tokens;
    return true;
  });

  const chosen = spansWithin(files, code.spans, left - countTokens(`${OTHER_PLACES}\n`));
  // Tokens don't quite add up across lines.
  const packedWith = (count: number): PackedCode =>
    layOut(files, chosen.slice(0, count), [...notes, ...reason]);
  return packedWith(largestFitting(chosen.length, (count) => fits(packedWith(count).text, budget)));
}
