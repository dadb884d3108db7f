import { clip } from '../core/budget';
import { dataLines, type LineRange, numberedLines } from '../core/source';
import type { Place } from './place';
import type { SourceReader } from './source-reader';

/** A longer line is cut, or of a matching one the part around the match is shown. */
const LINE_CHARACTERS = 300;
const LINE_TOKENS = 60;
/** A window takes at most one line for this many tokens of the budget, so that the first one fits. */
const TOKENS_PER_LINE = 30;

interface Window extends LineRange {
  matches: Place[];
}

/** Windows that touch are joined up to `mostLines`, and no line is in two of them. */
function windowsAround(matches: Place[], around: number, mostLines: number): Window[] {
  const windows: Window[] = [];
  for (const match of matches) {
    const { path, line } = match;
    const last = windows.at(-1)?.path === path ? windows.at(-1) : undefined;
    if (last && line - around <= last.end + 1 && line + around - last.start < mostLines) {
      last.end = line + around;
      last.matches.push(match);
      continue;
    }
    if (last) last.end = Math.min(last.end, line - 1);
    windows.push({
      path,
      start: Math.max(line - around, (last?.end ?? 0) + 1),
      end: line + around,
      matches: [match],
    });
  }
  return windows;
}

/** Puts the lines around them under text matches, which are in the order of their lines within a file. */
export async function addLinesAround(
  reader: SourceReader,
  matches: Place[],
  context: number,
  budget: number,
): Promise<void> {
  const mostLines = Math.max(Math.floor(budget / TOKENS_PER_LINE), 1);
  const windows = windowsAround(matches, Math.min(context, Math.floor((mostLines - 1) / 2)), mostLines);
  const replies = await reader.excerpts({
    ranges: windows.map(({ path, start, end }) => ({ path, start, end })),
  });
  for (const [at, { start, matches: inWindow }] of windows.entries()) {
    const [reply, [first, ...others]] = [replies[at], inWindow];
    if (!first || !reply || 'refused' in reply) continue;
    const lines = reply.lines.map((text, offset) => {
      if (text.length <= LINE_CHARACTERS) return text;
      return inWindow.find(({ line }) => line === start + offset)?.note ?? clip(text, LINE_TOKENS);
    });
    first.source = dataLines(start, { ...reply, lines });
    first.numbered = numberedLines(start, { ...reply, lines });
    first.note = undefined;
    for (const other of others) other.isShownAbove = true;
  }
}
