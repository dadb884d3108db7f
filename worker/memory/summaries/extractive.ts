import { clip, countTokens, fits } from '../../core/budget';
import { termsOf } from '../../core/terms';
import type { Turn } from '../../core/transcripts/format';
import { type Judged, judge, judgeCarried } from './judge';
import { readSummary, writeSummary } from './layout';
import { sentencesOf } from './sentences';

const LONGEST_ITEM_TOKENS = 70;
/** Bounds the choosing, which weighs every candidate again after each choice. */
const MOST_CANDIDATES = 400;
/** The exchange of the lines that are carried from the previous summary. */
const EARLIER = -1;

interface Sentence extends Judged {
  order: number;
  /** Counts the user's turns, so it is the same for a request and all the work on it. */
  exchange: number;
  terms: string[];
  tokens: number;
}

function candidatesOf(turns: Turn[], previous: string, budget: number): Sentence[] {
  let asked = 0;
  const exchanges = turns.map(({ role }) => {
    asked += Number(role === 'user');
    return asked;
  });
  const carried = readSummary(previous).map((item) => ({ ...judgeCarried(item), exchange: EARLIER }));
  const fresh = sentencesOf(turns).map((sentence) => ({
    ...judge(sentence, turns),
    exchange: exchanges[sentence.turn] ?? 0,
  }));
  return [...carried, ...fresh]
    .map((item, order) => ({ ...item, order }))
    .filter(({ worth }) => worth > 0)
    .sort((left, right) => right.worth - left.worth || right.order - left.order)
    .slice(0, MOST_CANDIDATES)
    .map((item) => {
      const text = clip(
        item.text,
        Math.min(item.section === 'Notes' ? budget : LONGEST_ITEM_TOKENS, budget - 5),
      );
      return { ...item, text, terms: [...new Set(termsOf(text))], tokens: countTokens(text) + 2 };
    });
}

/** What a session keeps coming back to is what it was about. */
function weightsOf(candidates: Sentence[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of candidates.flatMap(({ terms }) => terms)) counts.set(term, (counts.get(term) ?? 0) + 1);
  return new Map([...counts].map(([term, count]) => [term, 1 + Math.log(Math.min(count, 5))]));
}

/** A choice of sentences, made one at a time. */
class Selection {
  readonly chosen: Sentence[] = [];
  readonly #said = new Set<string>();
  readonly #perExchange = new Map<number, number>();
  readonly #weights: Map<string, number>;

  constructor(candidates: Sentence[]) {
    this.#weights = weightsOf(candidates);
  }

  /** A sentence's worth for its length, as far as it says something new about a part not yet told. */
  gainOf({ worth, terms, tokens, section, exchange }: Sentence): number {
    if (section === 'Notes') return worth;
    const unsaid = terms.filter((term) => !this.#said.has(term));
    if (unsaid.length < (section === 'Decided' ? 1 : 3)) return 0;
    const news = unsaid.reduce((sum, term) => sum + (this.#weights.get(term) ?? 1), 0);
    const told = exchange === EARLIER || section === 'Decided' ? 0 : (this.#perExchange.get(exchange) ?? 0);
    return (
      (worth * Math.sqrt((news * unsaid.length) / terms.length)) / (tokens + 6) ** 0.75 / (1 + 0.15 * told)
    );
  }

  add(candidate: Sentence): void {
    this.chosen.push(candidate);
    for (const term of candidate.terms) this.#said.add(term);
    this.#perExchange.set(candidate.exchange, (this.#perExchange.get(candidate.exchange) ?? 0) + 1);
  }
}

function written(items: Sentence[]): string {
  return writeSummary(items.toSorted((left, right) => left.order - right.order));
}

/** Chooses the sentences that say most in `budget` tokens, and sorts them into sections. It needs no model. */
export function extractSummary(turns: Turn[], previous: string, budget: number): string {
  let candidates = candidatesOf(turns, previous, budget);
  const selection = new Selection(candidates);
  while (candidates.length > 0) {
    const gains = candidates.map((candidate) => selection.gainOf(candidate));
    const best = candidates[gains.indexOf(Math.max(...gains))];
    if (!best || selection.gainOf(best) === 0) break;
    if (fits(written([...selection.chosen, best]), budget)) selection.add(best);
    const left = budget - countTokens(written(selection.chosen));
    candidates = candidates.filter((candidate) => candidate !== best && candidate.tokens <= left);
  }
  return written(selection.chosen);
}
