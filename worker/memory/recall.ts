import { countTokens } from '../core/budget';
import { type Memory, shortId } from '../core/memory';
import type { Scope } from '../scope';
import { type Ranked, rank } from './ranking';
import { readingOf } from './reading';
import { Records } from './records';
import { RELEVANT } from './relevance';
import { type SearchRequest, searchMemories } from './search';
import { passagesAround, resolveIds } from './store';

export interface RecallRequest extends SearchRequest {
  budget: number;
  /** Ids of memories that the reader already has. */
  seen?: string[];
  /** Picks other memories that the reader already has. */
  skip?(memory: Memory): boolean;
  /** For memory that nobody asked for: only what is clearly relevant. */
  strict?: boolean;
}

export interface Recalled {
  /** Empty when nothing relevant is known. */
  text: string;
  memories: Memory[];
  /** Set when the embedder failed, and the search was by keyword alone. */
  degraded?: boolean;
}

/** Once something is known to be relevant, the rest need only this share of the threshold. */
const COMPANY = { asked: 0.45, unasked: 0.8 };
/** How far below the best score a memory may be. */
const SCORE_RANGE = { asked: 11, unasked: 6 };
/** One of the best few is shown in part when it is too long. Any other gives way to those that fit. */
const CLIPPED_PLACES = 3;
const MORE = 'For more, raise budget or pass ids.';

/** The memories worth showing, best first: none when even the best is not about the query. */
export function relevantOf(ranked: Ranked[], strict = false): Memory[] {
  const mode = strict ? 'unasked' : 'asked';
  if (!ranked.some(({ relevance }) => relevance >= RELEVANT[mode])) return [];
  const lowest = (ranked[0]?.score ?? 0) - SCORE_RANGE[mode];
  return ranked
    .filter(({ score, relevance }) => relevance >= RELEVANT[mode] * COMPANY[mode] && score >= lowest)
    .map(({ memory }) => memory);
}

const plainOf = ({ text }: Memory): string => text.toLowerCase().replace(/\s+/g, ' ').trim();

/** The best memories for a query that fit the budget, verbatim. */
export async function recall(scope: Scope, request: RecallRequest): Promise<Recalled> {
  const { budget, strict, skip } = request;
  const reading = await readingOf(scope);
  const depth = Math.min(200, Math.max(50, Math.round(budget / 25)));
  const { evidence, degraded } = await searchMemories(reading.reach, request, depth);
  const seen = new Set(request.seen);
  const unseen = rank(evidence).filter(({ memory }) => !seen.has(memory.id) && !skip?.(memory));
  const relevant = relevantOf(unseen, strict);

  const remarks = await reading.remarksOn(relevant);
  const footer = strict || budget < 200 ? '' : MORE;
  const records = new Records(reading.reader, budget - countTokens(footer && `${footer}\n`));
  const shown: string[] = [];
  let isPartial = false;
  for (const [place, memory] of relevant.entries()) {
    const plain = plainOf(memory);
    if (shown.some((other) => other.includes(plain))) continue;
    const share = relevant.length === 1 || budget < 500 ? 1 : 0.6;
    const most = place < CLIPPED_PLACES ? Math.floor(records.left * share) : undefined;
    if (records.add(memory, { remark: remarks.get(memory.id), most })) shown.push(plain);
    else isPartial = true;
  }
  return {
    text: records.text(isPartial ? footer : ''),
    memories: records.memories,
    ...(degraded && { degraded }),
  };
}

/** The memories with these ids in full, and then the turns around those that are passages. */
export async function openMemories(scope: Scope, ids: string[], budget: number): Promise<Recalled> {
  const { reach, reader, remarksOn } = await readingOf(scope);
  const memories = await resolveIds(reach, ids);
  const remarks = await remarksOn(memories);
  const footer = 'Cut short: raise budget.';
  const records = new Records(reader, budget - countTokens(`${footer}\n`));
  let isPartial = false;
  for (const memory of memories) {
    const remark = memory.supersededBy
      ? `superseded by ${shortId(memory.supersededBy)}`
      : remarks.get(memory.id);
    if (records.add(memory, { remark })) continue;
    isPartial = true;
    records.add(memory, { remark, most: records.left });
  }
  for (const memory of await passagesAround(reach, memories)) {
    if (!memory.supersededBy) records.add(memory);
  }
  return { text: records.text(isPartial ? footer : '') || footer, memories: records.memories };
}
