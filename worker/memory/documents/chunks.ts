import { headingsOf } from '../../core/markdown';
import { LONGEST_PIECE, piecesOf } from '../../core/transcripts/pieces';

/** A piece of a document, verbatim, with the headings that it stands under. */
export interface Chunk {
  text: string;
  heading: string;
  /** Of its first line, from 1. */
  line: number;
}

interface Section {
  start: number;
  body: number;
  heading: string;
}

const LONGEST_HEADING = 120;

const MARKDOWN = /\.(md|mdx|markdown)$/i;
const PROSE = /(^|\/)[^./]*$|\.(txt|text|rst|adoc|org)$/i;

function chunkOf(lines: string[], start: number, end: number, heading: string): Chunk {
  return { text: lines.slice(start, end).join('\n'), heading, line: start + 1 };
}

/** Where each section of Markdown starts, with the path of headings to it and the start of its body. */
function sectionsOf(lines: string[]): Section[] {
  const path: string[] = [];
  return headingsOf(lines).map(({ title, level, index, next }) => {
    path.length = level - 1;
    path.push(title.slice(0, LONGEST_HEADING));
    return { start: index, body: next, heading: path.filter(Boolean).join(' > ') };
  });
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
    if (index === start + 2 && headingsOf(lines.slice(start, start + 1)).length > 0) continue;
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
  const sections = [{ start: 0, body: 0, heading: '' }, ...(hasHeadings ? sectionsOf(lines) : [])];
  const chunks: Chunk[] = [];
  let carried: number | undefined;
  for (const [index, { start, body, heading }] of sections.entries()) {
    const end = sections[index + 1]?.start ?? lines.length;
    const isBare = lines.slice(body, end).every((line) => !line.trim());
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
