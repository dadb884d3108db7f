import { type Memory, shortId } from '../../core/memory';
import type { SentPart } from '../../core/proxy';
import { MEMORY_TAG } from '../../core/transcripts/spoken';

// A block of records often holds only a part of a memory. Offsets say which part, and keep none of its words.

/** The lines of a block that are of no record: a date, a footer and the closing tag. */
const FRAME = new RegExp(`^(\\d{4}-\\d\\d-\\d\\d( on .*)?|\\d+ more notes are pinned.*|</${MEMORY_TAG}>)$`);

/** What `block` says under each of these short ids, with the label. */
function recordsIn(block: string, ids: Set<string>): Map<string, string[]> {
  const records = new Map<string, string[]>();
  let lines: string[] = [];
  for (const line of block.split('\n')) {
    const [id = ''] = line.split(' ', 1);
    if (ids.has(id) && !records.has(id)) {
      lines = [];
      records.set(id, lines);
    }
    if (!FRAME.test(line)) lines.push(line);
  }
  return records;
}

/** Where a piece stands in `text`, once it is rid of the labels before it. */
function spanOf(piece: string, text: string, from: number): SentPart['spans'][number] | undefined {
  const starts = [
    0,
    ...[...piece.matchAll(/:(?: |$)|^- /g)].map(({ index, 0: mark }) => index + mark.length),
  ];
  for (const words of starts.map((start) => piece.slice(start).trim())) {
    const start = text.includes(words, from) ? text.indexOf(words, from) : text.indexOf(words);
    if (start >= 0) return { start, end: start + words.length };
  }
}

function partOf(text: string, lines: string[]): SentPart {
  const part: SentPart = { spans: [], hasOtherWords: false };
  for (const piece of lines.flatMap((line) => line.split(/(?<=…)|(?=…)/))) {
    const from = part.spans.at(-1)?.end ?? 0;
    // An ellipsis marks a gap, unless the memory has one there itself.
    if (piece === '…' && !text.slice(from).trimStart().startsWith(piece)) continue;
    const span = spanOf(piece, text, from);
    if (!span) part.hasOtherWords = true;
    else if (span.end > span.start) part.spans.push(span);
  }
  return part;
}

/** The part of each memory that a block of records holds, by the memory's id. `ids` are of all its records. */
export function sentParts(
  block: string,
  ids: string[],
  memories: Pick<Memory, 'id' | 'text'>[],
): Record<string, SentPart> {
  const records = recordsIn(block, new Set(ids.map(shortId)));
  return Object.fromEntries(
    memories.map(({ id, text }) => [id, partOf(text, records.get(shortId(id)) ?? [])]),
  );
}

/** The words of a part, with an ellipsis for each gap. It is `text` itself when there is no gap. */
export function wordsOf(text: string, { spans }: SentPart): string {
  let words = '';
  let reached = 0;
  const skipTo = (place: number): void => {
    const gap = text.slice(reached, place);
    words += gap.trim() ? ` …${gap.includes('\n') ? '\n' : ' '}` : gap;
  };
  for (const { start, end } of spans.toSorted((left, right) => left.start - right.start)) {
    skipTo(start);
    words += text.slice(Math.max(start, reached), end);
    reached = Math.max(reached, end);
  }
  skipTo(text.length);
  return words === text ? text : words.trim();
}
