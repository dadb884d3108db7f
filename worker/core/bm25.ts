/** BM25's k1 and b. */
export interface Bm25Tuning {
  /** The higher, the longer further repeats of a term keep adding to its score. */
  saturation: number;
  /** From 0 to 1: how much a long text is marked down. */
  lengthPenalty: number;
}

/** How rare a term is that `holders` of `size` texts hold. */
export function termRarity(holders: number, size: number): number {
  return Math.log(1 + (size - holders + 0.5) / (holders + 0.5));
}

/** What `count` repeats of a term are worth, in a text `length` times the usual size. */
export function repeatWorth(count: number, length: number, tuning: Bm25Tuning): number {
  const { saturation, lengthPenalty } = tuning;
  return (count * (saturation + 1)) / (count + saturation * (1 - lengthPenalty + lengthPenalty * length));
}
