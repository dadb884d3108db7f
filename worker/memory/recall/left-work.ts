import { fits } from '../../core/budget';
import { holderOf } from '../../core/identity';
import type { Memory } from '../../core/memory';
import type { Reach } from '../../platform/postgres';
import { projectObject } from '../../project/object';
import { widenForReading } from '../reading';
import { commandIn, isNarration } from '../search/traits';
import { currentSummaries, latestHandover, memoriesById, sessionPassages } from '../store/read';
import { latestPassages } from '../store/turns';
import * as cues from '../summaries/cues';
import { extractSummary } from '../summaries/extractive';
import { CLOSING_NOTES } from '../summaries/layout';
import { sentencesOf } from '../summaries/sentences';
import { coveredBy, summaryId, turnsOf } from '../summaries/session-summary';

const RECENT_SESSIONS = 50;
/** How many sessions are tried, when the latest have been forgotten. */
const MOST_TRIED = 5;
/** A session with more turns or prompts is real work, whatever was said. */
const THROWAWAY = { turns: 12, prompts: 3 };
const ENQUIRY = /^(?:\S+ ){0,3}(?:what|how|why|where|which|who|when|explain|tell me)\b/i;
/** A last turn as short as this is a goodbye. */
const SHORTEST_ACCOUNT = 60;

/** Where the work was left: a summary, and what was said after it. */
interface LeftWork {
  /** For a session with no summary yet, an empty one under the id of its last passage. */
  record: Memory;
  later: Memory[];
}

/** The caller's sessions, the latest first, and those in this directory before the others. */
export async function recentSessions(reach: Reach): Promise<{ id: string; turns: number }[]> {
  const { env, space, project, cwd } = reach;
  const sessions = await projectObject(env, space, project).sessions(holderOf(reach), {
    limit: RECENT_SESSIONS,
  });
  return sessions.toSorted((left, right) => Number(right.cwd === cwd) - Number(left.cwd === cwd));
}

/** Whether a short session changed or settled anything. */
function isWork(passages: Memory[]): boolean {
  const prompts = passages.filter(
    ({ details }) => details.role === 'user' && !details.act && !details.continues,
  );
  const isEnquiry = prompts.every(({ text }) => ENQUIRY.test(text));
  const leavesMark = (passage: Memory): boolean => {
    const { files, speaker, text, details } = passage;
    if (files.length > 0 || speaker === CLOSING_NOTES) return true;
    if (details.act) return details.act !== 'command' || commandIn(passage)?.commit !== undefined;
    const statements = sentencesOf(text).filter((sentence) => !sentence.text.endsWith('?'));
    const signs =
      details.role === 'user'
        ? [cues.RULING, cues.PICK]
        : isEnquiry && prompts.length > 0
          ? []
          : [cues.OUTCOME, cues.FINDING];
    return statements.some((sentence) => signs.some((sign) => sign.test(sentence.text)));
  };
  return prompts.length > THROWAWAY.prompts || passages.some(leavesMark);
}

/** The caller's last real work, else their latest session, else what a teammate last handed over. */
export async function findLeftWork(
  reach: Reach,
  sessions: { id: string; turns: number }[],
): Promise<LeftWork | undefined> {
  const firstLong = sessions.findIndex(({ turns }) => turns > THROWAWAY.turns);
  const doubtful = sessions.slice(0, firstLong < 0 ? undefined : firstLong).map(({ id }) => id);
  const passages = await latestPassages(reach, doubtful, RECENT_SESSIONS * THROWAWAY.turns);
  const summaries = await currentSummaries(reach, doubtful);
  const isThrowaway = ({ id }: { id: string }): boolean =>
    doubtful.includes(id) &&
    !isWork(
      [...passages, ...summaries.filter(({ files }) => files.length > 0)].filter(
        ({ session }) => session === id,
      ),
    );
  const realFirst = [...sessions.filter((session) => !isThrowaway(session)), ...sessions.filter(isThrowaway)];
  for (const { id } of realFirst.slice(0, MOST_TRIED)) {
    const [current] = await currentSummaries(reach, [id]);
    // One that a note has replaced still says how much of the session is told.
    const [stored] = current ? [current] : await memoriesById(reach, [await summaryId(reach, id)]);
    // A session that was killed, or cleared a moment ago, has not been summarised yet.
    const later = await sessionPassages(reach, id, { after: coveredBy(stored), limit: 500 });
    if (current) return { record: current, later };
    const last = later.at(-1);
    if (last) return { record: { ...last, kind: 'summary', text: '' }, later };
  }
  const handover = await latestHandover(await widenForReading(reach));
  return handover && { record: handover, later: [] };
}

export function accountOf({ record, later }: LeftWork, budget: number): string {
  if (later.length === 0 && fits(record.text, budget)) return record.text;
  return extractSummary(turnsOf(later), record.text, budget);
}

/** The passages of the assistant's last account of the work, the end first. */
export async function fetchLastWords(reach: Reach, { record }: LeftWork): Promise<Memory[]> {
  const latest = await latestPassages(reach, [record.session ?? ''], THROWAWAY.turns);
  const end = latest.findIndex(
    (passage) =>
      passage.details.role === 'assistant' &&
      !passage.details.act &&
      !isNarration(passage) &&
      (passage.text.length >= SHORTEST_ACCOUNT || passage.details.continues),
  );
  return end < 0 ? [] : latest.slice(end, end + (latest[end]?.details.continues ? 2 : 1));
}
