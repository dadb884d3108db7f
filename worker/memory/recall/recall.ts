import { clip, countTokens } from '../../core/budget';
import { type Memory, shortId } from '../../core/memory';
import type { Reach } from '../../platform/postgres';
import { changesOf, chooseCommits, withCommits } from '../commits/choice';
import { fetchBranch, widenForReading } from '../reading';
import { rank } from '../search/ranking';
import { relevantOf } from '../search/relevance';
import { type Found, type SearchRequest, searchWithCommits } from '../search/search';
import { passagesAround, resolveIds } from '../store/read';
import { checkDrift } from '../ties/drift';
import { pack } from './packing';
import { type Reader, Records } from './records';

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
  /** Set when the embedder failed, so that the search was by keyword alone, or when the database did. */
  degraded?: boolean;
}

const MORE = 'For more, raise budget or pass ids.';
const CUT_SHORT = 'Cut short: raise budget.';
/** A smaller reply has no tokens to spare for saying that there is more. */
const LEAST_FOOTED_BUDGET = 200;
const SHORTEST_CLIP = 10;

/** What the labels of these memories depend on. It asks the code only when one of them has a branch or ties. */
async function labelling(
  own: Reach,
  memories: Memory[],
): Promise<{ reader: Reader; remarks: Map<string, string> }> {
  const remarks = await checkDrift(own, memories);
  for (const memory of memories) if (memory.kind === 'commit') remarks.set(memory.id, changesOf(memory));
  // Checking drift may sync the checkout, and the branch must be the one that the remarks are about.
  const branch = memories.some((memory) => memory.branch) ? await fetchBranch(own) : undefined;
  return { reader: { person: own.person, branch }, remarks };
}

function depthOf(budget: number): number {
  return Math.min(200, Math.max(60, Math.round(budget / 25)));
}

/** The slow half of `recall`, which a caller can start before it knows what the reader has seen. */
export function searchFor(reach: Reach, request: RecallRequest): Promise<Found> {
  return searchWithCommits(reach, request, depthOf(request.budget));
}

/** The best memories for a query that fit the budget, verbatim. */
export async function recall(own: Reach, request: RecallRequest, found?: Promise<Found>): Promise<Recalled> {
  const { budget, strict, skip } = request;
  const depth = depthOf(budget);
  const {
    evidence,
    degraded,
    commits = [],
  } = await (found ?? searchFor(await widenForReading(own), request));
  const seen = new Set(request.seen);
  const isUnseen = ({ memory }: { memory: Memory }): boolean => !seen.has(memory.id) && !skip?.(memory);
  const relevant = withCommits(
    relevantOf(rank(evidence).filter(isUnseen), strict).slice(0, depth * 2),
    chooseCommits(commits, request.query, strict).filter(isUnseen),
  );

  const footer = strict || budget < LEAST_FOOTED_BUDGET ? '' : MORE;
  const { records, isPartial } = pack(relevant, {
    ...(await labelling(
      own,
      relevant.map(({ memory }) => memory),
    )),
    budget: budget - countTokens(footer && `${footer}\n`),
  });
  return {
    text: records.text(isPartial ? footer : ''),
    memories: records.memories,
    ...(degraded && { degraded }),
  };
}

/** The memories with these ids in full, and then the turns around those that are passages. */
export async function openMemories(own: Reach, ids: string[], budget: number): Promise<Recalled> {
  const reach = await widenForReading(own);
  const memories = await resolveIds(reach, ids);
  const { reader, remarks } = await labelling(own, memories);
  const records = new Records(reader, budget - countTokens(`${CUT_SHORT}\n`));
  let isPartial = false;
  for (const memory of memories) {
    const remark = memory.supersededBy
      ? `superseded by ${shortId(memory.supersededBy)}`
      : remarks.get(memory.id);
    if (records.add(memory, { remark })) continue;
    isPartial = true;
    const room = records.roomFor(memory, remark);
    if (room >= SHORTEST_CLIP) records.add(memory, { remark, text: clip(memory.text, room) });
  }
  for (const memory of await passagesAround(reach, memories)) {
    if (!memory.supersededBy) records.add(memory);
  }
  return { text: records.text(isPartial ? CUT_SHORT : '') || CUT_SHORT, memories: records.memories };
}
