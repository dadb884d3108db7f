import type { LineRange } from './source';

/** Several times what a reply can hold for most text, and far less than a socket's message. */
const MOST_CHARACTERS = 100_000;
const MOST_REMEMBERED = 5000;

export function splitLines(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

/** As many of an excerpt's lines as are worth sending. */
export function leadingLines(lines: string[]): string[] {
  const kept: string[] = [];
  let room = MOST_CHARACTERS;
  for (const line of lines) {
    if (room <= 0) break;
    kept.push(line.slice(0, MOST_CHARACTERS));
    room -= line.length + 1;
  }
  return kept;
}

/** The ranges that sessions were shown. A key names one version of a file for one session. */
export class ShownRanges {
  /** The latest is last. */
  readonly #ranges = new Map<string, LineRange[]>();

  covers(key: string, { start, end }: LineRange): boolean | undefined {
    return this.#ranges.get(key)?.some((old) => old.start <= start && end <= old.end);
  }

  add(key: string, range: LineRange): void {
    const others = (this.#ranges.get(key) ?? []).filter(
      ({ start, end }) => start < range.start || range.end < end,
    );
    this.#ranges.delete(key);
    this.#ranges.set(key, [...others, range]);
    for (const oldest of this.#ranges.keys()) {
      if (this.#ranges.size <= MOST_REMEMBERED) break;
      this.#ranges.delete(oldest);
    }
  }
}
