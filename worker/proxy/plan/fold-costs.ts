/** Prices against that of one plain input token of the thread's model. */
export interface CacheRatios {
  /** Sending again what the last request sent. */
  read: number;
  /** Sending something new. */
  write: number;
}

export interface Ratios extends CacheRatios {
  summariserInput: number;
  summariserOutput: number;
}

/** A fold's sizes, in tokens. */
export interface FoldSizes {
  /** What leaves the request: the turns, the memory inserted into them, and the summary before. */
  removed: number;
  /** What the summariser reads. */
  summarised: number;
  summary: number;
  /** What stays after the summary, and so must be cached anew. */
  kept: number;
  /** How many requests the folded turns took. */
  requests: number;
}

/**
 * Nobody knows how long a thread will go on. So a fold is due once carrying the old turns has cost as much as
 * folding them would: for a thread that grows evenly, that is also the cheapest length of step.
 */
export function isFoldDue(
  { removed, summarised, summary, kept, requests }: FoldSizes,
  ratios: Ratios,
): boolean {
  const carrying = ((removed - summary) * ratios.read * requests) / 2;
  const recaching = (summary + kept) * (ratios.write - ratios.read);
  const summarising = summarised * ratios.summariserInput + summary * ratios.summariserOutput;
  return removed >= 2 * summary && carrying >= recaching + summarising;
}
