import { NOT_A_TOKEN, PIECE_PATTERN, Vocabulary } from './vocabulary';

/** Merging is quadratic in a piece's length, so a longer run of one kind of character is counted in parts. */
const LONGEST_PIECE = 128;
const PIECE = new RegExp(PIECE_PATTERN.replace(/([\]s])([*+])/g, boundedRepeat), 'uy');
const MOST_REMEMBERED = 20_000;

const encoder = new TextEncoder();
const bytes = new Uint8Array(LONGEST_PIECE * 8 + 16);
const starts = new Int32Array(bytes.length + 1);
const pairRanks = new Int32Array(bytes.length + 1);
const remembered = new Map<string, number>();
let loaded: Vocabulary | undefined;

function boundedRepeat(_: string, before: string, repeat: string): string {
  return `${before}{${repeat === '*' ? 0 : 1},${LONGEST_PIECE}}`;
}

/** Puts a piece in `bytes` as UTF-8, and returns its size. */
function encode(text: string, start: number, end: number): number {
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code > 0x7f) return encoder.encodeInto(text.slice(start, end), bytes).written;
    bytes[at - start] = code;
  }
  return end - start;
}

/** Byte-pair encoding of `bytes`: joins the neighbours of lowest rank until no two make a token. */
function merge(vocabulary: Vocabulary, size: number): number {
  let parts = size;
  const rankPair = (part: number): void => {
    pairRanks[part] =
      part + 1 < parts
        ? vocabulary.rankOf(bytes, starts[part] as number, starts[part + 2] as number)
        : NOT_A_TOKEN;
  };
  for (let part = 0; part <= size; part++) starts[part] = part;
  for (let part = 0; part < size; part++) rankPair(part);
  for (;;) {
    let best = 0;
    for (let part = 1; part < parts; part++) {
      if ((pairRanks[part] as number) < (pairRanks[best] as number)) best = part;
    }
    if (pairRanks[best] === NOT_A_TOKEN) return parts;
    for (let part = best + 1; part < parts; part++) {
      starts[part] = starts[part + 1] as number;
      pairRanks[part] = pairRanks[part + 1] as number;
    }
    parts -= 1;
    rankPair(best);
    if (best > 0) rankPair(best - 1);
  }
}

function countPiece(vocabulary: Vocabulary, text: string, start: number, end: number): number {
  const size = encode(text, start, end);
  if (size === 1 || vocabulary.rankOf(bytes, 0, size) !== NOT_A_TOKEN) return 1;
  const piece = text.slice(start, end);
  let count = remembered.get(piece);
  if (count === undefined) {
    count = merge(vocabulary, size);
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    // A long slice would keep its whole text alive.
    if (piece.length < 13) remembered.set(piece, count);
    else remembered.set(new TextDecoder().decode(bytes.subarray(0, size)), count);
  }
  return count;
}

/**
 * The product's one token counter. It gives o200k's own count, and a little more for a run of over 128
 * letters, signs or spaces. It stops as soon as the count is over `most`.
 */
export function countTokens(text: string, most: number = Number.POSITIVE_INFINITY): number {
  loaded ??= new Vocabulary();
  let count = 0;
  for (let start = 0; start < text.length && count <= most; ) {
    PIECE.lastIndex = start;
    const end = PIECE.test(text) ? PIECE.lastIndex : start + 1;
    // Where a run is cut, the whole may merge less well than its parts.
    count += countPiece(loaded, text, start, end) + (end - start >= LONGEST_PIECE ? 2 : 0);
    start = end;
  }
  return count;
}

/** Where `text` stands in the vocabulary, which is roughly in order of frequency. NOT_A_TOKEN when it is several. */
export function rankOfToken(text: string): number {
  loaded ??= new Vocabulary();
  return text.length > LONGEST_PIECE ? NOT_A_TOKEN : loaded.rankOf(bytes, 0, encode(text, 0, text.length));
}
