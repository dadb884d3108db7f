import { LONGEST_PIECE, piecesOf } from '../../core/transcripts/pieces';

/** A piece of a document, verbatim, with the headings that it stands under. */
export interface Chunk {
  text: string;
  heading: string;
  /** Of its first line, from 1. */
  line: number;
}

const LONGEST_HEADING = 120;

const MARKDOWN = /\.(md|mdx|markdown)$/i;
const PROSE = /(^|\/)[^./]*$|\.(txt|text|rst|adoc|org)$/i;
const HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^ {0,3}(={3,}|-{3,})\s*$/;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;

function chunkOf(lines: string[], start: number, end: number, heading: string): Chunk {
  return { text: lines.slice(start, end).join('\n'), heading, line: start + 1 };
}

/** Where a section of Markdown starts, with the path of headings to it. */
function sectionStarts(lines: string[]): Map<number, string> {
  const starts = new Map<number, string>();
  const path: string[] = [];
  // Front matter ends in a line that would pass for an underline.
  const body = lines[0] === '---' ? lines.indexOf('---', 1) + 1 : 0;
  let fence = '';
  for (const [index, line] of lines.entries()) {
    const mark = FENCE.exec(line)?.[1];
    if (mark && (!fence || mark.startsWith(fence))) fence = fence ? '' : mark;
    if (fence || mark || index < body) continue;
    const [, hashes, title = line] = HEADING.exec(line) ?? [];
    const underline = line.trim() ? UNDERLINE.exec(lines[index + 1] ?? '')?.[1] : undefined;
    if (!hashes && !underline) continue;
    const level = hashes?.length ?? (underline?.startsWith('=') ? 1 : 2);
    path.length = level - 1;
    path.push(
      title
        .slice(0, LONGEST_HEADING)
        .replace(/ #+\s*$/, '')
        .trim(),
    );
    starts.set(index, path.filter(Boolean).join(' > '));
  }
  return starts;
}

const indentOf = (line: string): number => line.search(/\S/);

/**
 * The best place to cut a run of lines that is too long: after a blank line, before the least indented
 * one. In source that is between definitions, and each keeps the comment above it.
 */
function bestCut(lines: string[], start: number, end: number): number {
  let best = end;
  let lowest = Number.POSITIVE_INFINITY;
  for (let index = start + 1; index <= end; index += 1) {
    const line = lines[index] ?? '';
    if (!line.trim() || /^\s*[)\]}]/.test(line)) continue;
    const previous = lines[index - 1] ?? '';
    if (index === start + 2 && HEADING.test(lines[start] ?? '')) continue;
    const follows = previous.trim() === '' ? 0 : /^\s*[)\]}]+;?\s*$/.test(previous) ? 0.5 : 1000;
    const cost = indentOf(line) + follows;
    if (cost > lowest) continue;
    best = index;
    lowest = cost;
  }
  return best;
}

function* chunksIn(lines: string[], from: number, to: number, heading: string): Generator<Chunk> {
  for (let start = from; start < to; ) {
    const first = lines[start] ?? '';
    if (!first.trim() || first.length > LONGEST_PIECE) {
      start += 1;
      for (const text of piecesOf(first)) yield { text, heading, line: start };
      continue;
    }
    let end = start;
    for (let size = 0; end < to; end += 1) {
      size += (lines[end]?.length ?? 0) + 1;
      if (size > LONGEST_PIECE + 1) break;
    }
    if (end < to) end = bestCut(lines, start, end);
    yield chunkOf(lines, start, end, heading);
    start = end;
  }
}

/** Splits a document along its headings, or for source between its definitions. No word is lost. */
export function chunksOf(name: string, text: string): Chunk[] {
  const lines = text.split('\n');
  const hasHeadings = MARKDOWN.test(name) || PROSE.test(name);
  const sections = [...new Map([[0, ''], ...(hasHeadings ? sectionStarts(lines) : [])])];
  const chunks: Chunk[] = [];
  let carried: number | undefined;
  for (const [index, [start, heading]] of sections.entries()) {
    const end = sections[index + 1]?.[0] ?? lines.length;
    const isBare = lines.slice(start + 1, end).every((line) => !line.trim() || UNDERLINE.test(line));
    // A heading with nothing under it goes with the section that follows.
    if (heading && isBare && end < lines.length) {
      carried ??= start;
      continue;
    }
    for (const chunk of chunksIn(lines, carried ?? start, end, heading)) {
      if (chunk.text.trim()) chunks.push({ ...chunk, text: chunk.text.trimEnd() });
    }
    carried = undefined;
  }
  return chunks;
}
