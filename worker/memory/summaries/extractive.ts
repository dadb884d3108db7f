import { clip, countTokens, fits } from '../../core/budget';
import { termsOf } from '../../core/terms';
import type { Turn } from '../../core/transcripts/format';
import { ASSENT, CHOICE, NARRATION, OUTCOME, REASON, RULING, SPECIFIC, UNFINISHED } from './cues';
import { CLOSING_NOTES, type Item, readSummary, type Section, writeSummary } from './layout';
import { type Sentence, sentencesOf } from './sentences';

const LONGEST_ITEM_TOKENS = 60;
/** Bounds the choosing, which compares every candidate after each choice. */
const MOST_CANDIDATES = 400;

interface Candidate extends Item {
  worth: number;
  order: number;
  terms: Set<string>;
  tokens: number;
}

/** What a line of the previous summary is worth. It has won its place once, and is older than the rest. */
const CARRIED: Record<Section, number> = { Goal: 20, Notes: 8, Decided: 5, Done: 2, Open: 1.5, Edited: 0 };

function specificity(text: string): number {
  return Math.min(text.match(SPECIFIC)?.length ?? 0, 3) * 0.3;
}

function judge(sentence: Sentence, turns: Turn[]): { section: Section; worth: number } {
  const { text, turn, place, under, isListed } = sentence;
  const next = turns[turn + 1];
  if (turns[turn]?.name === CLOSING_NOTES) return { section: 'Notes', worth: 30 };
  const isUser = turns[turn]?.role === 'user';
  const isQuestion = text.endsWith('?');
  const isLate = turn >= turns.length - 2;
  const extra = specificity(text) + (REASON.test(text) ? 1.5 : 0);

  if (!isQuestion && (UNFINISHED.test(text) || (isListed && UNFINISHED.test(under))) && !CHOICE.test(text)) {
    return { section: 'Open', worth: (isLate ? 4 : 1.2) + extra };
  }
  if (isUser) {
    if (CHOICE.test(text) || (RULING.test(text) && !isQuestion))
      return { section: 'Decided', worth: 5 + extra };
    return { section: next ? 'Goal' : 'Open', worth: (isQuestion ? 1.2 : 2.5) + extra };
  }
  if (NARRATION.test(text) && !REASON.test(text)) return { section: 'Done', worth: 0 };
  if (isQuestion) return { section: 'Open', worth: next ? 0 : 1 };
  // The last words before the user speaks again are the account of the work, or the proposal.
  const isFinal = next?.role !== 'assistant';
  const standing = (isFinal ? 1 : 0.5) * (place < 3 ? 1.2 : 1) * (text.endsWith(':') ? 0.6 : 1);
  if (CHOICE.test(text)) {
    const isAccepted = isFinal && ASSENT.test(next?.text ?? '');
    return { section: 'Decided', worth: (isAccepted ? 5.5 : 4) * standing + extra };
  }
  const isOutcome = OUTCOME.test(text) || (isListed && OUTCOME.test(under));
  return {
    section: REASON.test(text) && isOutcome ? 'Decided' : 'Done',
    worth: ((isOutcome ? 2 : 0.6) + extra) * standing,
  };
}

function candidatesOf(turns: Turn[], previous: string, budget: number): Candidate[] {
  const carried = readSummary(previous).map((item) => ({
    ...item,
    worth: CARRIED[item.section] + specificity(item.text) + (REASON.test(item.text) ? 1.5 : 0),
  }));
  const fresh = sentencesOf(turns).map((sentence) => ({ text: sentence.text, ...judge(sentence, turns) }));
  const all = [...carried, ...fresh];
  // Only the first request says what the session is for. Later ones compete with the rest.
  const [opening, ...later] = all.filter(({ section }) => section === 'Goal');
  if (opening) opening.worth = Math.max(opening.worth, 4);
  for (const goal of later) goal.worth = Math.min(goal.worth, 3.5);
  return all
    .map((item, order) => ({ ...item, order }))
    .filter(({ worth }) => worth > 0)
    .sort((left, right) => right.worth - left.worth || right.order - left.order)
    .slice(0, MOST_CANDIDATES)
    .map((item) => {
      const text = clip(
        item.text,
        Math.min(item.section === 'Notes' ? Infinity : LONGEST_ITEM_TOKENS, budget - 5),
      );
      return { ...item, text, terms: new Set(termsOf(text)), tokens: countTokens(text) + 2 };
    });
}

/** Worth for its length, less the share of it that is already said. */
function gainOf({ worth, terms, tokens, section }: Candidate, said: Set<string>): number {
  if (section === 'Notes') return worth;
  const fresh = [...terms].filter((term) => !said.has(term)).length;
  if (fresh < 2) return 0;
  return (worth * (fresh / terms.size) * Math.min(fresh / 4, 1)) / (tokens + 10) ** 0.5;
}

/** Chooses the sentences that say most in `budget` tokens, and sorts them into sections. It needs no model. */
export function extractSummary(turns: Turn[], previous: string, budget: number): string {
  let candidates = candidatesOf(turns, previous, budget);
  const chosen: Candidate[] = [];
  const said = new Set<string>();
  const written = (items: Candidate[]): string =>
    writeSummary(items.toSorted((left, right) => left.order - right.order));
  let left = budget;
  while (candidates.length > 0) {
    const gains = candidates.map((candidate) => gainOf(candidate, said));
    const best = candidates[gains.indexOf(Math.max(...gains))];
    if (!best || gainOf(best, said) === 0) break;
    if (fits(written([...chosen, best]), budget)) {
      chosen.push(best);
      for (const term of best.terms) said.add(term);
      left -= best.tokens;
    }
    candidates = candidates.filter((candidate) => candidate !== best && candidate.tokens <= left);
  }
  return written(chosen);
}
