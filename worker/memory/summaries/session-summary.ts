import { countTokens, fits, largestFitting } from '../../core/budget';
import { digest } from '../../core/hash';
import { holderOf, type Identity, type InSession } from '../../core/identity';
import type { Memory, NewMemory } from '../../core/memory';
import type { Turn } from '../../core/transcripts/format';
import { typedIn } from '../../core/transcripts/meant';
import type { Reach } from '../../platform/postgres';
import { isAnyForgotten, memoriesById, sessionPassages } from '../store/read';
import { putMemory, storeMemories } from '../store/write';
import { findTies, indexTies } from '../ties/tie';
import { extractSummary } from './extractive';
import { readSummary } from './layout';
import type { Spend } from './model';
import { summarise, summariserOf } from './summarise';

export const SUMMARY_TOKENS = 400;
const EDITED_TOKENS = 35;
/** The summary is stored after each page, so a long session that fails half way goes on from there. */
const PASSAGES_PER_PAGE = 500;

export interface SessionWork {
  branch: string | null;
  /** The latest first. */
  files: string[];
  /** Makes a stand-in by extraction, which the next summary by a model redoes. */
  isStandIn?: boolean;
  onSpend?(spend: Spend): unknown;
}

export function summaryId(whose: Pick<Identity, 'person' | 'user'>, session: string): Promise<string> {
  return digest('summary', holderOf(whose), session);
}

/** Passages as the turns that they were cut from, in the order said: one that was found late is stored last. */
export function turnsOf(passages: Memory[]): Turn[] {
  const turns: Turn[] = [];
  for (const { text, speaker, details } of passages.toSorted((left, right) =>
    left.saidAt.localeCompare(right.saidAt),
  )) {
    const last = turns.at(-1);
    if (last && details.continues) last.text += `\n${text}`;
    else
      turns.push({
        role: details.role === 'assistant' ? 'assistant' : 'user',
        name: speaker ?? undefined,
        act: details.act as Turn['act'],
        text,
      });
  }
  // 0.1.0 stored some of a host's words as the user's.
  return turns.filter(({ role, text }) => role !== 'user' || typedIn(text));
}

function editedLine(files: string[]): string {
  const lineOf = (count: number): string => {
    const more = count < files.length ? ` and ${files.length - count} more` : '';
    return count === 0 ? '' : `\nEdited: ${files.slice(0, count).join(', ')}${more}`;
  };
  return lineOf(largestFitting(files.length, (count) => fits(lineOf(count), EDITED_TOKENS)));
}

/** The position of the last passage that a summary covers. */
export function coveredBy(summary: NewMemory | undefined): number {
  return Number(summary?.details?.position ?? 0);
}

async function extended(
  reach: InSession<Reach>,
  before: NewMemory | undefined,
  passages: Memory[],
  work: SessionWork,
): Promise<NewMemory> {
  const { branch, files, isStandIn, onSpend } = work;
  const edited = editedLine(files);
  const budget = SUMMARY_TOKENS - countTokens(edited);
  const previous = before?.text.replace(/\n?Edited: .*$/, '') ?? '';
  const turns = turnsOf(passages);
  const body = isStandIn
    ? extractSummary(turns, previous, budget)
    : (await summarise(reach, turns, previous, budget, { onSpend })).text;
  const last = passages.at(-1);
  const memory = { kind: 'summary', text: (body + edited).trim() } as const;
  return {
    ...memory,
    id: await summaryId(reach, reach.session),
    speaker: reach.person,
    session: reach.session,
    branch,
    files,
    saidAt: last?.saidAt ?? new Date().toISOString(),
    sources: [...(before?.sources ?? []), ...passages.map(({ id }) => id)],
    ties: await findTies(reach, memory),
    details: { position: last?.position, isStandIn },
  };
}

/** Whether nothing that went into a summary was forgotten or replaced while the model wrote it. */
async function stillStands(reach: InSession<Reach>, inputs: NewMemory[]): Promise<boolean> {
  const found = await memoriesById(
    reach,
    inputs.map(({ id }) => id),
  );
  return found.filter(({ supersededBy }) => !supersededBy).length === inputs.length;
}

/**
 * Brings a session's one summary up to date with its passages. It reads them from the store,
 * so what was forgotten or replaced is never summarised.
 */
export async function summariseSession(reach: InSession<Reach>, work: SessionWork): Promise<void> {
  const id = await summaryId(reach, reach.session);
  const [found] = await memoriesById(reach, [id]);
  // A forgotten summary would not be stored, so no model is paid to write it.
  if (!found && (await isAnyForgotten(reach, [id]))) return;
  // One that was replaced is history, and a stand-in is only that. Both are written afresh from the passages.
  const isStale = found?.supersededBy || (found?.details.isStandIn && !work.isStandIn);
  let stored = isStale ? undefined : found;
  let position = coveredBy(stored);
  for (;;) {
    const passages = await sessionPassages(reach, reach.session, {
      after: position,
      limit: PASSAGES_PER_PAGE,
    });
    if (passages.length === 0) return;
    position = passages.at(-1)?.position ?? Infinity;
    // Each link of a chain loses something, and extraction is free, so it chains only what is long.
    if (stored && position <= PASSAGES_PER_PAGE && !work.isStandIn && !summariserOf(reach.env)) {
      stored = undefined;
      position = 0;
      continue;
    }
    const before = stored;

    const summary = await extended(reach, before, passages, work);
    if (readSummary(summary.text).length === 0) continue;
    if (!(await stillStands(reach, before ? [before, ...passages] : passages)))
      return summariseSession(reach, work);
    if (found?.supersededBy && found.text !== summary.text) {
      await storeMemories(reach, [{ ...found, id: await digest(id, found.text) }]);
    }
    await putMemory(reach, summary);
    // Read back, because a summary that was forgotten is not stored again.
    [stored] = await memoriesById(reach, [id]);
    if (!stored || stored.supersededBy) return;
    await indexTies(reach, [stored]);
  }
}
