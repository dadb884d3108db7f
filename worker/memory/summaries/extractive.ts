import { clip, countTokens, fits } from '../../core/budget';
import { tally } from '../../core/grouping';
import { termsOf } from '../../core/terms';
import type { Turn } from '../../core/transcripts/format';
import { commitIn, workingCommands } from './commands';
import * as cues from './cues';
import { EARLIER, type Judged, judgeAll, judgeCarried } from './judge';
import { type Item, readSummary, writeSummary } from './layout';
import { whatStands } from './overtaken';

const LONGEST_ITEM_TOKENS = 70;
const REQUEST_TOKENS = { least: 14, most: 36 };
/** Bounds the choosing, which weighs every candidate again after each choice. */
const MOST_CANDIDATES = 400;
/** The most of the budget that is kept for each. What is left goes to whatever says most. */
const SHARES = { ending: 0.17, commands: 0.12, user: 0.55 };

interface Sentence extends Judged {
  order: number;
  terms: string[];
  tokens: number;
}

/** A long request loses its asides, then what leads up to it, and then its end. */
function shortened(text: string, budget: number): string {
  if (fits(text, budget)) return text;
  const bare = text.replace(/ \([^()]*\)/g, '');
  if (fits(bare, budget)) return bare;
  const clauses = bare.split(/(?<=[,;:] | - )/);
  const start = Math.max(
    clauses.findIndex((clause) => cues.REQUEST.test(clause)),
    0,
  );
  return clip((start > 0 ? '…' : '') + clauses.slice(start).join(''), budget);
}

function judgedOf(turns: Turn[], previous: Item[]): Judged[] {
  const commits = turns.flatMap(({ act, text: command }, turn): Judged[] => {
    const text = act === 'command' && commitIn(command);
    return text
      ? [{ text, section: 'Done', worth: 3 + turn / turns.length, turn, exchange: EARLIER, part: 'work' }]
      : [];
  });
  const fresh = [...judgeAll(turns), ...commits].sort((left, right) => left.turn - right.turn);
  return [...judgeCarried(previous, turns.length === 0), ...fresh];
}

function listed(section: Item['section'], names: string[], budget: number): Judged[] {
  const kept: string[] = [];
  for (const name of new Set(names)) if (fits([...kept, name].join(', '), budget)) kept.push(name);
  const text = kept.join(', ');
  return text ? [{ section, text, worth: 6, turn: Infinity, exchange: EARLIER, part: 'work' }] : [];
}

function candidatesOf(turns: Turn[], previous: Item[], budget: number): Sentence[] {
  const all = judgedOf(turns, previous);
  const weight = ({ worth, part }: Judged): number => worth + (part === 'work' ? 0 : 2);
  const best = all
    .filter(({ worth }) => worth > 0)
    .reverse()
    .sort((left, right) => weight(right) - weight(left));
  const { standing, dropped } = whatStands(all, new Set(best.slice(0, MOST_CANDIDATES)));
  const commands = [
    ...workingCommands(turns.filter(({ act }) => act === 'command').map(({ text }) => text)).map(
      (line) => `\`${line}\``,
    ),
    ...previous
      .filter(({ section }) => section === 'Commands')
      .flatMap(({ text }) => text.split(/(?<=`), (?=`)/)),
  ];
  const requests = new Set(standing.filter(({ part }) => part === 'user').map(({ turn }) => turn)).size;
  const each = Math.floor(
    Math.max(REQUEST_TOKENS.least, Math.min(REQUEST_TOKENS.most, (budget * SHARES.user) / requests)),
  );
  return [
    ...standing,
    ...listed('Dropped', dropped, budget * SHARES.commands),
    ...listed('Commands', commands, budget * SHARES.commands),
  ].map((item, order) => {
    const most = Math.min(item.section === 'Notes' ? budget : LONGEST_ITEM_TOKENS, budget - 5);
    const text =
      item.section === 'Asked' ? shortened(item.text, Math.min(each, most)) : clip(item.text, most);
    return { ...item, order, text, terms: [...new Set(termsOf(text))], tokens: countTokens(text) + 2 };
  });
}

/** What a session keeps coming back to is what it was about. */
function weightsOf(candidates: Sentence[]): Map<string, number> {
  const counts = tally(candidates.flatMap(({ terms }) => terms));
  return new Map([...counts].map(([term, count]) => [term, 1 + Math.log(Math.min(count, 5))]));
}

/** The sentences of one request share a line. */
function written(chosen: Sentence[]): string {
  const items: Sentence[] = [];
  for (const sentence of chosen.toSorted((left, right) => left.order - right.order)) {
    const line = items.find(({ section, turn }) => section === 'Asked' && turn === sentence.turn);
    if (line && sentence.section === 'Asked') line.text += ` ${sentence.text}`;
    else items.push({ ...sentence });
  }
  return writeSummary(items);
}

/** A choice of sentences, made one at a time. */
class Selection {
  readonly chosen: Sentence[] = [];
  readonly #said = new Set<string>();
  readonly #told = new Map<string, number>();
  readonly #weights: Map<string, number>;
  readonly #budget: number;

  constructor(candidates: Sentence[], budget: number) {
    this.#weights = weightsOf(candidates);
    this.#budget = budget;
  }

  /** Adds the best of `pool` for as long as they fit, and take no more than `share` of the budget. */
  fill(pool: Sentence[], share = 1): void {
    let allowed = this.#budget * share;
    let left = pool.filter((candidate) => !this.chosen.includes(candidate));
    while (left.length > 0) {
      const gains = left.map((candidate) => this.#gainOf(candidate));
      const best = left[gains.indexOf(Math.max(...gains))];
      if (!best || this.#gainOf(best) === 0) return;
      if (this.add(best)) allowed -= best.tokens;
      const room = Math.min(allowed, this.#budget - countTokens(written(this.chosen)));
      left = left.filter((candidate) => candidate !== best && candidate.tokens <= room);
    }
  }

  #subjectOf({ part, turn, exchange }: Sentence): string {
    return part === 'user' ? `turn ${turn}` : `exchange ${exchange}`;
  }

  /** A sentence's worth for its length, as far as it says something new about a part not yet told. */
  #gainOf(sentence: Sentence): number {
    const { worth, terms, tokens, section, exchange, part } = sentence;
    if (section === 'Notes' || section === 'Commands' || section === 'Dropped') return worth;
    const unsaid = terms.filter((term) => !this.#said.has(term));
    const isDeliberate = section === 'Decided' || part === 'user' || exchange === EARLIER;
    if (unsaid.length < (isDeliberate ? 1 : part === 'ending' ? 2 : 3)) return 0;
    const news = unsaid.reduce((sum, term) => sum + (this.#weights.get(term) ?? 1), 0);
    const told =
      exchange === EARLIER || section === 'Decided' ? 0 : (this.#told.get(this.#subjectOf(sentence)) ?? 0);
    // Every request has its say before any has a second.
    const crowding = part === 'user' ? 1 + Math.min(told, 1) : 1 + 0.15 * told;
    return (worth * Math.sqrt((news * unsaid.length) / terms.length)) / (tokens + 6) ** 0.75 / crowding;
  }

  /** Says whether there was room for it. */
  add(sentence: Sentence): boolean {
    if (this.chosen.includes(sentence) || !fits(written([...this.chosen, sentence]), this.#budget))
      return false;
    this.chosen.push(sentence);
    for (const term of sentence.terms) this.#said.add(term);
    const subject = this.#subjectOf(sentence);
    this.#told.set(subject, (this.#told.get(subject) ?? 0) + 1);
    return true;
  }
}

/** Chooses the sentences that say most in `budget` tokens, and sorts them into sections. It needs no model. */
export function extractSummary(turns: Turn[], previous: string, budget: number): string {
  const candidates = candidatesOf(turns, readSummary(previous), budget);
  const selection = new Selection(candidates, budget);
  const lastMeasure = candidates.findLast(({ part, text }) => part !== 'user' && cues.MEASURE.test(text));
  const verdict = candidates.find(({ part, section }) => part === 'ending' && section === 'Done');
  selection.fill(candidates.filter(({ section }) => section === 'Notes'));
  selection.fill(
    candidates.filter(({ part }) => part === 'user'),
    SHARES.user,
  );
  // How it ended is told even in words that the requests have already used.
  for (const sentence of new Set([verdict, lastMeasure])) if (sentence) selection.add(sentence);
  selection.fill(
    candidates.filter(({ part }) => part === 'ending'),
    SHARES.ending,
  );
  selection.fill(candidates);
  return written(selection.chosen);
}
