import { clip, countTokens, fits } from '../../core/budget';
import { holderOf } from '../../core/identity';
import type { Memory } from '../../core/memory';
import { BRIEFING_TOKENS, type Briefing } from '../../core/sessions';
import type { Reach } from '../../platform/postgres';
import { projectObject } from '../../project/object';
import { widenForReading } from '../reading';
import { latestHandover, listMemories, memoriesById, sessionPassages } from '../store/read';
import { extractSummary } from '../summaries/extractive';
import { coveredBy, SUMMARY_TOKENS, summaryId, turnsOf } from '../summaries/session-summary';
import { checkDrift } from '../ties/drift';
import { Records } from './records';

/** Pinned notes may take all but this share, when there is work to tell of. */
const WORK_SHARE = 0.4;
const MOST_PINNED = 100;
const SHORTEST_NOTE_TOKENS = 20;
/** A longer note is cut short when others wait for room. Its id opens the rest. */
const USUAL_NOTE_TOKENS = 90;
const RECENT_SESSIONS = 5;

/** Where the work was left: a summary, and what was said after it. */
interface LeftWork {
  /** For a session with no summary yet, an empty one under the id of its last passage. */
  record: Memory;
  later: Memory[];
}

/** The caller's latest session, in this directory if there was one. Else what a teammate last handed over. */
async function leftWork(reach: Reach): Promise<LeftWork | undefined> {
  const { env, space, project, cwd } = reach;
  const sessions = await projectObject(env, space, project).sessions(holderOf(reach), { limit: 50 });
  const nearestFirst = sessions.toSorted(
    (left, right) => Number(right.cwd === cwd) - Number(left.cwd === cwd),
  );
  for (const { id } of nearestFirst.slice(0, RECENT_SESSIONS)) {
    const [stored] = await memoriesById(reach, [await summaryId(reach, id)]);
    // A session that was killed, or cleared a moment ago, has not been summarised yet.
    const later = await sessionPassages(reach, id, { after: coveredBy(stored), limit: 500 });
    if (stored && !stored.supersededBy) return { record: stored, later };
    const last = later.at(-1);
    if (last) return { record: { ...last, kind: 'summary', text: '' }, later };
  }
  const handover = await latestHandover(await widenForReading(reach));
  return handover && { record: handover, later: [] };
}

function accountOf({ record, later }: LeftWork, budget: number): string {
  if (later.length === 0 && fits(record.text, budget)) return record.text;
  return extractSummary(turnsOf(later), record.text, budget);
}

/** What a session starts with: the pinned notes, and where the work was left. Empty when there is neither. */
export async function writeBriefing(reach: Reach, budget: number = BRIEFING_TOKENS): Promise<Briefing> {
  const [pinned, work] = await Promise.all([
    listMemories(reach, { pinned: true, limit: MOST_PINNED }),
    leftWork(reach),
  ]);
  const drift = await checkDrift(reach, work ? [...pinned, work.record] : pinned);
  const remarkOn = (memory: Memory, what: string): string =>
    [what, drift.get(memory.id)].filter(Boolean).join('; ');
  const more = (count: number): string => `${count} more notes are pinned: \`sheaf memory list\` shows them.`;
  const limit = Math.min(budget, BRIEFING_TOKENS) - countTokens(`${more(MOST_PINNED)}\n`);
  const records = new Records({ person: reach.person }, limit);

  const kept = work ? Math.floor(limit * WORK_SHARE) : 0;
  let unseen = pinned.length;
  for (const [place, note] of pinned.entries()) {
    const remark = remarkOn(note, 'pinned');
    const room = records.roomFor(note, remark) - kept;
    if (room < SHORTEST_NOTE_TOKENS && !fits(note.text, room)) continue;
    const share = Math.max(Math.floor(room / (pinned.length - place)), Math.min(room, USUAL_NOTE_TOKENS));
    if (records.add(note, { remark, text: clip(note.text, share) })) unseen -= 1;
  }

  if (work) {
    const remark = remarkOn(work.record, 'where the work was left');
    const text = accountOf(work, Math.min(records.roomFor(work.record, remark), SUMMARY_TOKENS));
    if (text) records.add(work.record, { remark, text });
  }
  return {
    text: records.text(unseen > 0 ? more(unseen) : ''),
    memories: records.memories.map(({ id }) => id),
  };
}
