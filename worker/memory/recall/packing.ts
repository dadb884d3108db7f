import type { Ranked } from '../search/ranking';
import { excerptOf, newsIn } from './excerpt';
import { type Reader, Records } from './records';

interface Packing {
  reader: Reader;
  budget: number;
  remarks: Map<string, string>;
}

/** Of the best few, a long one is shown in part. Any other gives way to those that fit. */
const EXCERPTED_PLACES = 4;
/** The share of what is left that one of those may take, so that it leaves room for the next. */
const EXCERPT_SHARE = 0.5;
const SUMMARY_SHARE = 0.3;
const SHORTEST_EXCERPT = 90;
/** A long turn tells of many things, and a few lines of each of several turns answer more than all of one. */
const LONG_TURN = { tokens: 120, firstShare: 0.35, share: 0.3, least: 50 };
/** A shorter text, such as "Yes.", is no repeat just because another holds it. */
const SHORTEST_REPEAT = 20;

const plainOf = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ').trim();

function holds(texts: string[], text: string): boolean {
  const plain = plainOf(text);
  return texts.some((other) => (plain.length < SHORTEST_REPEAT ? other === plain : other.includes(plain)));
}

interface Packed {
  records: Records;
  shown: string[];
  /** Whether the budget left something out. */
  isPartial: boolean;
}

/** How many of the tokens in `room` the memory at `place` may take before it is cut. */
function shareOf(room: number, place: number, count: number, tokens: number): number {
  const isWhole = place === count - 1 || (place === 0 && tokens <= room);
  return isWhole ? room : Math.min(room, Math.max(SHORTEST_EXCERPT, Math.floor(room * EXCERPT_SHARE)));
}

function isLongTurn({ memory, tokens }: Ranked): boolean {
  return memory.kind === 'passage' && tokens > LONG_TURN.tokens;
}

/** Like `shareOf`, for a long turn. It also gets whatever those `after` it will not need. */
function turnShareOf(room: number, place: number, after: Ranked[]): number {
  const needed = after.reduce((sum, { tokens }) => sum + Math.min(tokens, LONG_TURN.tokens), 0);
  const share = Math.floor(room * (place === 0 ? LONG_TURN.firstShare : LONG_TURN.share));
  return Math.min(room, Math.max(LONG_TURN.least, share, room - needed));
}

function fill(relevant: Ranked[], { reader, budget, remarks }: Packing, spoken: string[]): Packed {
  const packed: Packed = { records: new Records(reader, budget), shown: [], isPartial: false };
  const { records, shown } = packed;
  for (const [place, ranked] of relevant.entries()) {
    const { memory, words, tokens } = ranked;
    const isTurn = isLongTurn(ranked);
    const mayCut = place < EXCERPTED_PLACES || (isTurn && words.size > 0);
    const least = isTurn ? LONG_TURN.least : SHORTEST_EXCERPT;
    if (place >= EXCERPTED_PLACES && records.left < (mayCut || memory.kind === 'summary' ? least : tokens)) {
      packed.isPartial = true;
      continue;
    }
    const remark = remarks.get(memory.id);
    let { text } = memory;
    if (memory.kind === 'summary') {
      const room = records.roomFor(memory, remark);
      const share = place === 0 ? room : Math.max(SHORTEST_EXCERPT, budget * SUMMARY_SHARE);
      text = newsIn(
        text,
        words,
        (sentence) => holds(spoken, sentence) || holds(shown, sentence),
        Math.min(room, share),
      );
    } else if (mayCut) {
      const room = records.roomFor(memory, remark);
      const most = isTurn
        ? turnShareOf(room, place, relevant.slice(place + 1))
        : shareOf(room, place, relevant.length, tokens);
      // A sentence cut to a few words misleads, unless it is all that there will be.
      if (tokens > most && (most >= least || shown.length === 0)) text = excerptOf(text, words, most);
      packed.isPartial ||= text !== memory.text;
    }
    // A note is shown even when a passage quotes it, so that its id can be replaced.
    if (!text || (memory.kind !== 'note' && holds(shown, text))) continue;
    if (records.add(memory, { remark, text })) shown.push(plainOf(text));
    else packed.isPartial = true;
  }
  return packed;
}

/** Fills a budget with the best of `relevant`, and repeats nothing. */
export function pack(relevant: Ranked[], packing: Packing): Packed {
  const verbatim = relevant.filter(({ memory }) => memory.kind !== 'summary');
  const first = fill(verbatim, packing, []);
  // A summary often quotes its passages, so it is cut down once it is known which of them are shown.
  return verbatim.length === relevant.length ? first : fill(relevant, packing, first.shown);
}
