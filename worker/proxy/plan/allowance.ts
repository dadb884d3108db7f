import type { CacheRatios } from './fold-costs';

// In a long chat nearly every turn resembles some folded one. Recalled freely, those would cost more than the
// folding saves. So they are paid from a share of that saving, and questions come first.

const SHARE_OF_SAVING = 0.2;
/** About how many later requests carry an insertion, until a fold drops it. */
const LIFE_REQUESTS = 10;
/** What a question may always take, until the thread is this many tokens in debt. */
const QUESTION_TOKENS = 250;
const MOST_DEBT = 1500;
/** What other turns must leave for questions. */
const RESERVE = 1500;
/** Less than this holds no passage. */
const LEAST_TOKENS = 100;

const SENTENCE = /[^.!?。！？\n]+[.!?。！？]*/g;
const ASKS = /[?？؟]|\b(remind|recall|remember|earlier|previously|tell me|what (is|was|did))\b/i;

/** The tokens of recall that one more request's saving pays for. */
export function earnedBy(foldedTokens: number, { read, write }: CacheRatios): number {
  return Math.round((SHARE_OF_SAVING * foldedTokens * read) / (write + read * LIFE_REQUESTS));
}

function isMostlyQuestion(text: string): boolean {
  const asking = text.match(SENTENCE)?.filter((sentence) => ASKS.test(sentence)) ?? [];
  return asking.join('').length > 0.6 * text.length;
}

/** How many tokens of past turns a turn may be given, out of the thread's allowance. */
export function spendable(allowance: number, text: string): number {
  if (isMostlyQuestion(text))
    return allowance > -MOST_DEBT ? Math.max(Math.floor(allowance / 4), QUESTION_TOKENS) : 0;
  return allowance - RESERVE >= LEAST_TOKENS ? allowance - RESERVE : 0;
}
