import { clip, countTokens } from '../../core/budget';
import { type Memory, shortId } from '../../core/memory';
import type { Reach } from '../../platform/postgres';
import { changesOf, chooseCommits, withCommits } from '../commits/choice';
import { fetchBranch, widenForReading } from '../reading';
import { intentOf, isResuming } from '../search/intent';
import { rank } from '../search/ranking';
import { relevantOf } from '../search/relevance';
import { type Found, type SearchRequest, searchWithCommits } from '../search/search';
import { passagesAround, resolveIds } from '../store/read';
import { checkDrift } from '../ties/drift';
import { brief } from './briefing';
import { withLastState } from './last-state';
import { withNewerNotes } from './newer-notes';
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
  const branch = memories.some((memory) => memory.branch) ? await fetchBranch(own) : undefined;
  return { reader: { person: own.person, branch }, remarks };
}

function depthOf(budget: number): number {
  return Math.min(200, Math.max(60, Math.round(budget / 10)));
}

/** The slow half of `recall`, which a caller can start before it knows what the reader has seen. */
export function searchFor(reach: Reach, request: RecallRequest): Promise<Found> {
  return searchWithCommits(reach, request, depthOf(request.budget));
}

/** The best memories for a query that fit the budget, verbatim. */
export async function recall(own: Reach, request: RecallRequest, found?: Promise<Found>): Promise<Recalled> {
  const { query, budget, strict, skip } = request;
  if (isResuming(query) && !strict && !request.seen?.length && !request.documents) {
    const briefing = await brief(own, budget);
    if (briefing.text) return briefing;
  }
  const depth = depthOf(budget);
  const {
    evidence,
    degraded,
    commits = [],
  } = await (found ?? searchFor(await widenForReading(own), request));
  const seen = new Set(request.seen);
  const isUnseen = ({ memory }: { memory: Memory }): boolean => !seen.has(memory.id) && !skip?.(memory);
  const ranked = rank(evidence).filter(isUnseen);
  // Words such as "leave" and "time" match memories that have nothing to do with the question.
  const matches = isResuming(query) ? [] : relevantOf(ranked, strict).slice(0, depth * 2);
  const asksState = !request.documents && (strict ? isResuming(query) : intentOf(query).state);
  const notes = withNewerNotes(
    asksState ? (await withLastState(own, matches, budget, strict === true)).filter(isUnseen) : matches,
    ranked,
  );
  const relevant = withCommits(notes.ordered, chooseCommits(commits, query, strict).filter(isUnseen));

  const footer = strict || budget < LEAST_FOOTED_BUDGET ? '' : MORE;
  const { reader, remarks } = await labelling(
    own,
    relevant.map(({ memory }) => memory),
  );
  for (const [id, remark] of notes.remarks)
    remarks.set(id, [remark, remarks.get(id)].filter(Boolean).join('; '));
  const { records, isPartial } = pack(relevant, {
    reader,
    remarks,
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
