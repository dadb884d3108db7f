import { countTokens } from '../../core/budget';
import type { Memory } from '../../core/memory';
import type { Reach } from '../../platform/postgres';
import type { Ranked } from '../search/ranking';
import { accountOf, fetchLastWords, findLeftWork, recentSessions } from './left-work';

const SUMMARY_SHARE = 0.45;

function placed(memory: Memory): Ranked {
  return { memory, tokens: countTokens(memory.text), words: new Map(), score: 0, relevance: 1 };
}

/**
 * The answer to a question on how things stand, which seldom shares a word with it: the end of the last real
 * work, after the best of the `matches`. When that match is from other work, the question is about that.
 * An answer that `isKept` in a thread holds only words that forgetting can find there by their ids.
 */
export async function withLastState(
  reach: Reach,
  matches: Ranked[],
  budget: number,
  isKept: boolean,
): Promise<Ranked[]> {
  const work = await findLeftWork(reach, await recentSessions(reach));
  const [best] = matches;
  if (!work || (best?.memory.session && best.memory.session !== work.record.session)) return matches;
  // Only a stored summary has an id, and what was said after it is not among its sources.
  const told = isKept ? { ...work, later: [] } : work;
  const summary = work.record.text
    ? [{ ...work.record, text: accountOf(told, Math.floor(budget * SUMMARY_SHARE)) }]
    : [];
  const [last, ...before] = await fetchLastWords(reach, work);
  const state = [...(last ? [last] : []), ...summary, ...before].map(placed);
  const others = matches.filter(({ memory }) => !state.some((each) => each.memory.id === memory.id));
  return [...others.slice(0, 1), ...state, ...others.slice(1)];
}
