import { isWhole, widenSlice } from './pace';

/** Lists that were worked out from one snapshot. It starts over when they hold more than `most` items. */
export class Memo<Item> {
  readonly #lists = new Map<string, Item[]>();
  readonly #most: number;
  #size = 0;

  constructor(most: number) {
    this.#most = most;
  }

  has(key: string): boolean {
    return this.#lists.has(key);
  }

  get(key: string, find: () => Item[]): Item[] {
    const known = this.#lists.get(key);
    if (known) return known;
    const list = find();
    if (!isWhole()) return list;
    if (this.#size > this.#most) {
      this.#lists.clear();
      this.#size = 0;
      widenSlice();
    }
    this.#lists.set(key, list);
    this.#size += 1 + list.length;
    return list;
  }
}
