import { clip, countTokens, fits } from '../../core/budget';
import type { Memory } from '../../core/memory';
import { BRIEFING_TOKENS, type Briefing } from '../../core/sessions';
import type { Reach } from '../../platform/postgres';
import { listMemories } from '../store/read';
import { SUMMARY_TOKENS } from '../summaries/session-summary';
import { checkDrift } from '../ties/drift';
import { findHabits } from './habits';
import { accountOf, findLeftWork, recentSessions } from './left-work';
import { Records } from './records';

/** Pinned notes may take all but this share, when there is work to tell of. */
const WORK_SHARE = 0.4;
const MOST_PINNED = 100;
const SHORTEST_NOTE_TOKENS = 20;
/** A longer note is cut short when others wait for room. Its id opens the rest. */
const USUAL_NOTE_TOKENS = 90;
/** Corrections and commands may take this much of the room for the work from its summary. */
const HABITS_SHARE = 0.25;
const HABIT_LABEL_TOKENS = 12;

/**
 * What a session starts with: the pinned notes, where the work was left, and the user's corrections and commands.
 * Empty when there is none of these.
 */
export async function writeBriefing(reach: Reach, budget: number = BRIEFING_TOKENS): Promise<Briefing> {
  const { text, memories } = await brief(reach, budget);
  return { text, memories: memories.map(({ id }) => id) };
}

/** The briefing, with the memories in it. */
export async function brief(reach: Reach, budget: number): Promise<{ text: string; memories: Memory[] }> {
  const sessions = await recentSessions(reach);
  const [pinned, work, habits] = await Promise.all([
    listMemories(reach, { pinned: true, limit: MOST_PINNED }),
    findLeftWork(reach, sessions),
    findHabits(
      reach,
      sessions.map(({ id }) => id),
    ),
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

  let told = '';
  if (work) {
    const remark = remarkOn(work.record, 'where the work was left');
    const room = records.roomFor(work.record, remark);
    const wanted = habits
      .filter(({ memory }) => memory.session !== work.record.session)
      .reduce((sum, { text }) => sum + countTokens(text) + HABIT_LABEL_TOKENS, 0);
    told = accountOf(
      work,
      Math.min(room - Math.min(wanted, Math.floor(room * HABITS_SHARE)), SUMMARY_TOKENS),
    );
    if (told) records.add(work.record, { remark, text: told });
  }
  for (const { memory, ...line } of habits) if (!told.includes(line.text)) records.add(memory, line);
  return { text: records.text(unseen > 0 ? more(unseen) : ''), memories: records.memories };
}
