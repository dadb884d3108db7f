import type { Memory } from '../../core/memory';
import type { Evidence } from './evidence';
import type { Ranked } from './ranking';
import { commandIn, isNarration } from './traits';

/**
 * The relevance that the best memory needs, and then a passage and any other. A passage needs less, because
 * a turn in a conversation seldom names its subject. None may score further below the best than `scoreRange`.
 */
const ASKED = { best: 1, passage: 0.5, other: 0.9, scoreRange: 18 };
/** With vectors, a near miss is still about the subject far more often than one by keyword is. */
const ASKED_BY_MEANING = { ...ASKED, best: 0.8, passage: 0.4, other: 0.8 };
const UNASKED = { best: 1.2, passage: 1, other: 1.1, scoreRange: 10 };

/** In a long prompt no memory covers much, so this much rarity in common counts as covering it all. */
const AMPLE_RARITY = 5;

/** What is just enough in a project of a thousand memories. */
const ENOUGH = { wordsWithoutVectors: 0.34, words: 0.66, meaning: 0.44 };
const WORDS_AS_MEANING = 0.35;
/** Notes stay few, however many passages a project gathers. */
const USUAL_NOTES = 100;
const MOST_NARRATION = 2;

/**
 * How surely a memory is about the query's subject, with 1 at the threshold. Unlike a rank it does not
 * depend on the other candidates, so it can say that none of them will do.
 */
export function relevanceOf(evidence: Evidence): number {
  const { memory, intent, words } = evidence;
  // Every command has the word "command", so it takes one more to show that it is of the kind wanted.
  const isWanted = intent.command && memory.details.act === 'command' && words.size > 1;
  return Math.max(matchOf(evidence), isWanted ? 1 : 0);
}

function matchOf({ memory, meaning, coverage, rarity, among }: Evidence): number {
  const words = Math.min(1, Math.max(coverage, rarity / AMPLE_RARITY));
  // The more memories there are, the better the best of them matches by chance.
  const chance = 0.64 + 0.12 * Math.log10(Math.min(among, memory.kind === 'note' ? USUAL_NOTES : 10_000));
  if (meaning === undefined) return words / ENOUGH.wordsWithoutVectors / chance;
  return Math.max(words / ENOUGH.words, (meaning + WORDS_AS_MEANING * words) / ENOUGH.meaning) / chance;
}

/** A command that was run many times is shown once, in its best place, as it went the last time. */
function withoutReruns(ranked: Ranked[]): Ranked[] {
  const runs = Map.groupBy(ranked, ({ memory }) => commandIn(memory)?.line ?? memory.id);
  return [...runs.values()].map((same) =>
    same.reduce((latest, run) => (isLater(run.memory, latest.memory) ? run : latest)),
  );
}

function isLater(left: Memory, right: Memory): boolean {
  return (left.saidAt.localeCompare(right.saidAt) || (left.position ?? 0) - (right.position ?? 0)) > 0;
}

/** The memories worth showing, best first: none when even the best is not about the query. */
export function relevantOf(ranked: Ranked[], strict = false): Ranked[] {
  const asked = ranked.some(({ hasMeaning }) => hasMeaning) ? ASKED_BY_MEANING : ASKED;
  const { best, passage, other, scoreRange } = strict ? UNASKED : asked;
  if (!ranked.some(({ relevance }) => relevance >= best)) return [];
  const lowest = (ranked[0]?.score ?? 0) - scoreRange;
  const relevant = withoutReruns(
    ranked.filter(
      ({ memory, score, relevance }) =>
        relevance >= (memory.kind === 'passage' ? passage : other) && score >= lowest,
    ),
  );
  const telling = relevant.filter(({ memory }) => !isNarration(memory));
  // A command says what its narration only announced.
  if (telling.some(({ memory }) => commandIn(memory))) return telling;
  return [...telling, ...relevant.filter((each) => !telling.includes(each)).slice(0, MOST_NARRATION)];
}
