import type { MemoryKind } from '../../core/memory';
import type { Evidence } from './evidence';
import { relevanceOf } from './relevance';
import { largest, type Signals, signalsOf, WEIGHTS } from './signals';

export interface Ranked extends Pick<Evidence, 'memory' | 'tokens' | 'words'> {
  /** Higher for what is likelier to be what the reader wants, per token. */
  score: number;
  /** Its own relevance, or that of a turn beside it or of a memory that it replaced. */
  relevance: number;
  /** Whether vectors had a say in that. */
  hasMeaning?: boolean;
}

const SIGNALS = Object.keys(WEIGHTS) as (keyof Signals)[];

/** What was written down on purpose comes before what was said in passing. */
const KIND_BONUS: Record<MemoryKind, number> = { note: 4, summary: 0, document: 1, passage: 0, commit: 0 };

function scoreAll(all: Evidence[]): Ranked[] {
  return signalsOf(all).map(({ evidence, signals, nearby }) => {
    const { memory, tokens, words } = evidence;
    return {
      memory,
      tokens,
      words,
      hasMeaning: evidence.meaning !== undefined,
      score: SIGNALS.reduce((sum, name) => sum + WEIGHTS[name] * signals[name], KIND_BONUS[memory.kind]),
      relevance: largest([evidence, ...nearby].map(relevanceOf)),
    };
  });
}

/** The current memories, best first. One that replaced another also ranks where that one would have. */
export function rank(evidence: Evidence[]): Ranked[] {
  const byId = new Map(scoreAll(evidence).map((ranked) => [ranked.memory.id, ranked]));
  for (const old of byId.values()) {
    const passed = new Set([old]);
    let next = byId.get(old.memory.supersededBy ?? '');
    while (next && !passed.has(next)) {
      passed.add(next);
      next.score = Math.max(next.score, old.score);
      next.relevance = Math.max(next.relevance, old.relevance);
      next = byId.get(next.memory.supersededBy ?? '');
    }
  }
  return [...byId.values()]
    .filter(({ memory }) => !memory.supersededBy)
    .sort((left, right) => right.score - left.score || left.memory.id.localeCompare(right.memory.id));
}
