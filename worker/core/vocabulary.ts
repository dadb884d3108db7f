import o200k from 'js-tiktoken/ranks/o200k_base';

/** How o200k splits a text into the pieces that it encodes one by one. */
export const PIECE_PATTERN: string = o200k.pat_str;
export const NOT_A_TOKEN = 0x7fffffff;

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const SLOTS = 1 << 19;

function slotOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return (hash ^ (hash >>> 15)) & (SLOTS - 1);
}

/**
 * o200k's 200,000 tokens in three typed arrays. The tokenizer libraries build a Map of strings, which costs
 * too much time and memory for a Worker, or for each thread of a sync.
 */
export class Vocabulary {
  /** Every token's bytes, in order of rank. */
  readonly #bytes = new Uint8Array(Math.ceil(o200k.bpe_ranks.length * 0.75));
  readonly #starts = new Uint32Array(SLOTS / 2);
  /** An open-addressed table of ranks plus one. Zero is an empty slot. */
  readonly #slots = new Uint32Array(SLOTS);

  constructor() {
    const sixBits = new Int8Array(128).fill(-1);
    for (const [value, digit] of [...BASE64].entries()) sixBits[digit.charCodeAt(0)] = value;
    // After its header, the list is base64 tokens with a space between them.
    const list = new TextEncoder().encode(`${o200k.bpe_ranks.slice('! 0 '.length)} `);
    let rank = 0;
    let size = 0;
    let pending = 0;
    let pendingBits = 0;
    for (let at = 0; at < list.length; at++) {
      const value = sixBits[list[at] as number] as number;
      if (value >= 0) {
        pending = (pending << 6) | value;
        pendingBits += 6;
        if (pendingBits < 8) continue;
        pendingBits -= 8;
        this.#bytes[size++] = pending >> pendingBits;
      } else if (list[at] === 0x20) {
        this.#add(rank++, size);
        pendingBits = 0;
      }
    }
  }

  #add(rank: number, end: number): void {
    this.#starts[rank + 1] = end;
    let slot = slotOf(this.#bytes, this.#starts[rank] as number, end);
    while (this.#slots[slot] !== 0) slot = (slot + 1) & (SLOTS - 1);
    this.#slots[slot] = rank + 1;
  }

  /** The rank of the token that is exactly these bytes, or NOT_A_TOKEN. */
  rankOf(bytes: Uint8Array, start: number, end: number): number {
    for (let slot = slotOf(bytes, start, end); this.#slots[slot] !== 0; slot = (slot + 1) & (SLOTS - 1)) {
      const rank = (this.#slots[slot] as number) - 1;
      const offset = (this.#starts[rank] as number) - start;
      if (this.#starts[rank + 1] !== offset + end) continue;
      let at = start;
      while (at < end && this.#bytes[offset + at] === bytes[at]) at++;
      if (at === end) return rank;
    }
    return NOT_A_TOKEN;
  }
}
