import { countTokens, fits } from '../core/budget';
import type { Memory } from '../core/memory';
import { BRIEFING_TOKENS, type Briefing } from '../core/sessions';
import { projectObject } from '../objects';
import type { Scope } from '../scope';
import { Records } from './records';
import { listMemories, memoriesById, sessionPassages } from './store';
import { extractSummary } from './summaries/extractive';
import { coveredBy, SUMMARY_TOKENS, summaryId, turnsOf } from './summaries/session-summary';
import { driftOf } from './ties/drift';

/** Pinned notes may take all but this share, when there is work to tell of. */
const WORK_SHARE = 0.4;
const MOST_PINNED = 100;
const SHORTEST_NOTE_TOKENS = 35;
/** A longer note is cut short when others wait for room. Its id opens the rest. */
const USUAL_NOTE_TOKENS = 90;
/** For a date and a branch, or an id and an author. */
const HEADING_TOKENS = 14;
const RECENT_SESSIONS = 5;

/** Where the work was left: a summary, and what was said after it. */
interface LeftWork {
  summary?: Memory;
  later: Memory[];
}

/** The caller's latest session, in this directory if there was one. Else a teammate's latest summary. */
async function leftWork(scope: Scope): Promise<LeftWork | undefined> {
  const { env, space, project, person, cwd } = scope;
  const sessions = await projectObject(env, space, project).sessions(person, { limit: 50 });
  const nearestFirst = sessions.toSorted(
    (left, right) => Number(right.cwd === cwd) - Number(left.cwd === cwd),
  );
  for (const { id } of nearestFirst.slice(0, RECENT_SESSIONS)) {
    const [stored] = await memoriesById(scope, [await summaryId(person, id)]);
    // A session that was killed, or cleared a moment ago, has not been summarised yet.
    const later = await sessionPassages(scope, id, { after: coveredBy(stored), limit: 500 });
    const summary = stored?.supersededBy ? undefined : stored;
    if (summary || later.length > 0) return { summary, later };
  }
  const [summary] = await listMemories(scope, { kind: 'summary', limit: 1 });
  return summary && { summary, later: [] };
}

/** The work as one summary within `budget` tokens. It borrows the id of the last passage if none is stored. */
function accountOf({ summary, later }: LeftWork, budget: number): Memory | undefined {
  const known = summary?.text ?? '';
  if (later.length === 0 && fits(known, budget)) return summary;
  const latest = summary ?? later.at(-1);
  const text = extractSummary(turnsOf(later), known, budget);
  return latest && text
    ? { ...latest, kind: 'summary', text, saidAt: (later.at(-1) ?? latest).saidAt }
    : undefined;
}

/** What a session starts with: the pinned notes, and where the work was left. Empty when there is neither. */
export async function briefingOf(scope: Scope, budget: number = BRIEFING_TOKENS): Promise<Briefing> {
  const [pinned, work] = await Promise.all([
    listMemories(scope, { pinned: true, limit: MOST_PINNED }),
    leftWork(scope),
  ]);
  const drift = await driftOf(scope, work?.summary ? [...pinned, work.summary] : pinned);
  const remarkOn = (memory: Memory | undefined, what: string): string =>
    [what, drift.get(memory?.id ?? '')].filter(Boolean).join('; ');
  const more = (count: number): string => `${count} more notes are pinned: \`sheaf memory list\` shows them.`;
  const limit = Math.min(budget, BRIEFING_TOKENS) - countTokens(`${more(MOST_PINNED)}\n`);
  const records = new Records({ person: scope.person }, limit);

  const kept = work ? Math.floor(limit * WORK_SHARE) : 0;
  let unseen = pinned.length;
  for (const [place, note] of pinned.entries()) {
    const room = records.left - kept - HEADING_TOKENS;
    if (room < SHORTEST_NOTE_TOKENS) break;
    const most = Math.max(Math.floor(room / (pinned.length - place)), Math.min(room, USUAL_NOTE_TOKENS));
    if (records.add(note, { remark: remarkOn(note, 'pinned'), most })) unseen -= 1;
  }

  const remark = remarkOn(work?.summary, 'where the work was left');
  const account =
    work &&
    accountOf(work, Math.min(records.left - countTokens(remark) - 2 * HEADING_TOKENS, SUMMARY_TOKENS));
  if (account) records.add(account, { remark, most: records.left });
  return {
    text: records.text(unseen > 0 ? more(unseen) : ''),
    memories: records.memories.map(({ id }) => id),
  };
}
