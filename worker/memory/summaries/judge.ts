import { termsOf } from '../../core/terms';
import type { Turn } from '../../core/transcripts/format';
import * as cues from './cues';
import { CLOSING_NOTES, type Item, type Section } from './layout';
import { type Sentence, sentencesOf } from './sentences';

/** A sentence with its section, and how much a later reader would miss it. Zero leaves it out. */
export interface Judged extends Item {
  worth: number;
  /** Which turn it is from. The lines of the previous summary each have one below zero. */
  turn: number;
  /** Counts the user's turns, so it is the same for a request and all the work on it. */
  exchange: number;
  /** The user's words, and the account with which the work ended, each have a share of the summary. */
  part: 'user' | 'ending' | 'work';
}

/** The exchange of the lines that are carried from the previous summary. */
export const EARLIER = -1;

type Verdict = [section: Section, worth: number];

/** What a line of the previous summary is worth. What was open then may well have been done since. */
const CARRIED: Record<Section, number> = {
  Notes: 8,
  Asked: 2.2,
  Decided: 4.5,
  Done: 1.8,
  Dropped: 3,
  Learned: 2,
  Open: 1,
  Commands: 0,
  Edited: 0,
};

/** A last turn with fewer terms, such as "You're welcome", is no account of the work. */
const LEAST_ACCOUNT_TERMS = 5;

/** Where a turn stands in its conversation. */
interface Setting {
  turn: number;
  exchange: number;
  /** The next turn with words in it. */
  next?: Turn;
  /** Whether it asks for something, or set the assistant to work. */
  isRequest: boolean;
  isEnding: boolean;
  /** From 0 at the first turn to 1 at the last. */
  lateness: number;
}

const hasWords = ({ act, name }: Turn): boolean => (!act || act === 'request') && name !== CLOSING_NOTES;
const asks = (text: string): boolean => /[?？]$/.test(text) || cues.REQUEST.test(text);

function substance(text: string): number {
  return Math.min(text.match(cues.SPECIFIC)?.length ?? 0, 2) * 0.3 + (cues.REASON.test(text) ? 1.5 : 0);
}

function ofUser({ text, place }: Sentence, { next, isRequest }: Setting): Verdict {
  const isAssent = cues.ASSENT.test(text) && termsOf(text.replace(cues.ASSENT, '')).length === 0;
  if (isAssent || (cues.COURTESY.test(text) && !asks(text))) return ['Asked', 0];
  if (/[?？]$/.test(text)) return [next ? 'Asked' : 'Open', 3];
  if (cues.RULING.test(text) || cues.PICK.test(text)) return ['Decided', 5];
  if (asks(text)) return ['Asked', 3];
  if (cues.UNFINISHED.test(text) && !isRequest) return ['Open', 3];
  return [isRequest || !cues.STATEMENT.test(text) ? 'Asked' : 'Learned', place === 0 ? 2 : 1.5];
}

function ofAssistant({ text, under, isListed }: Sentence, turn: Turn, { next, isEnding }: Setting): Verdict {
  if (/[?？]$/.test(text)) return ['Open', next ? 0 : 1];
  const isAside = next?.role === 'assistant';
  const isTaken = next?.role === 'user' && cues.ASSENT.test(next.text);
  const isOwned = cues.CONTRAST.test(text) || /\b(?:because|since)\b/i.test(text);
  if ((cues.NARRATION.test(text) && !isOwned) || cues.COURTESY.test(text)) return ['Done', 0];
  if (isAside && !isEnding && cues.GUESS.test(text)) return ['Learned', 0];
  if (isListed && cues.OPTIONS.test(under) && !isEnding) return ['Learned', 0];
  if (cues.PROPOSAL.test(text)) {
    if (isTaken && cues.CHOICE.test(text)) return ['Decided', 5];
    return ['Learned', isEnding || !next || (!isAside && cues.CHOICE.test(text)) ? 1.5 : 0];
  }
  if (cues.CHOICE.test(text)) return ['Decided', isTaken ? 5.5 : 4.5];
  if (cues.MEASURE.test(text) && !cues.UNFINISHED.test(text)) return ['Done', 3];
  const isUnfinished = cues.UNFINISHED.test(text) || (isListed && cues.UNFINISHED.test(under));
  if (isUnfinished && !text.endsWith(':')) return ['Open', isEnding ? 4.5 : isAside ? 0 : 1];
  const isOutcome = cues.OUTCOME.test(text) || (isListed && cues.WORK_HEADING.test(under));
  const isKey = cues.KEY_HEADING.test(under);
  const isExplained = cues.REASON.test(text) || cues.CONTRAST.test(text);
  if (cues.FINDING.test(text)) return ['Learned', 3];
  if (isOutcome) return ['Done', isExplained ? 3 : isKey ? 2.3 : 1.5];
  if (isExplained && (cues.CHOICE_HEADING.test(under) || cues.NARRATION.test(text))) return ['Decided', 3];
  if (isExplained && isKey) return ['Learned', 2.5];
  // What leads up to a choice that is put to the user describes ways that may not be taken.
  if (next && cues.OPTIONS.test(turn.text) && turn.text.endsWith('?')) return ['Learned', 0];
  return ['Learned', (cues.CONTRAST.test(text) ? 1.3 : 0.7) + (isKey ? 0.8 : 0)];
}

function judge(sentence: Sentence, said: Turn, setting: Setting): Judged {
  const { text, place } = sentence;
  const { turn, exchange, next, isEnding, lateness } = setting;
  if (said.name === CLOSING_NOTES) return { text, turn, exchange, part: 'work', section: 'Notes', worth: 30 };
  if (said.role === 'user') {
    const [section, base] = ofUser(sentence, setting);
    return { text, turn, exchange, part: 'user', section, worth: base && base + substance(text) };
  }
  const [section, base] = ofAssistant(sentence, said, setting);
  // The assistant's last words before the user speaks again are its account of the work, or its proposal.
  const isAside = next?.role === 'assistant' && !isEnding;
  const standing =
    (isAside ? 0.5 : isEnding ? 1.4 : 1) * (place < 2 ? 1.15 : 1) * (text.endsWith(':') ? 0.5 : 1);
  // Later work often overtakes earlier work, but a decision stands.
  const recency = section === 'Done' ? 0.8 + 0.6 * lateness : 1;
  const worth = base && (base + substance(text)) * standing * recency;
  return { text, turn, exchange, part: isEnding ? 'ending' : 'work', section, worth };
}

/** An answer, a refusal or an approval is the most deliberate thing that a user says. */
function judgeAct({ act, text }: Turn): Pick<Judged, 'text' | 'worth'> | undefined {
  const [first = '', ...rest] = text.split('\n');
  if (act === 'refusal') return { text: [first, ...rest].join(' '), worth: 8 };
  if (act === 'plan') return { text: `${first} ${rest[0]?.replace(/^#+ (?:Plan: )?/, '')}`, worth: 2 };
  if (act !== 'answer') return undefined;
  const [question, answer = ''] = text.replace(/\s+/g, ' ').split(' Answer: ');
  // An option that comes with its meaning needs no question.
  return { text: answer.endsWith(')') ? answer : `${question} ${answer}`, worth: 5.5 };
}

/** Every sentence of the turns, and each of the user's acts, in the order said. */
export function judgeAll(turns: Turn[]): Judged[] {
  const ending = turns.findLastIndex(
    (turn) => turn.role === 'assistant' && hasWords(turn) && termsOf(turn.text).length >= LEAST_ACCOUNT_TERMS,
  );
  const nexts: (Turn | undefined)[] = [];
  for (let at = turns.length - 1, next: Turn | undefined; at >= 0; at -= 1) {
    nexts[at] = next;
    if (hasWords(turns[at] as Turn)) next = turns[at];
  }
  let exchange = 0;
  return turns.flatMap((said, turn): Judged[] => {
    exchange += Number(said.role === 'user' && hasWords(said));
    const act = judgeAct(said);
    if (act) return [{ ...act, turn, exchange, part: 'work', section: 'Decided' }];
    const own = hasWords(said) || said.name === CLOSING_NOTES ? sentencesOf(said.text) : [];
    const setsToWork = [turns[turn + 1], turns[turn + 2]].every(
      (after) => after?.role === 'assistant' && after.name !== CLOSING_NOTES,
    );
    const setting = {
      turn,
      exchange,
      next: nexts[turn],
      isRequest: setsToWork || own.some(({ text }) => asks(text)),
      isEnding: turn === ending,
      lateness: turn / turns.length,
    };
    return own.map((sentence) => judge(sentence, said, setting));
  });
}

/** The lines of the previous summary. With nothing said since, its last state is still the ending. */
export function judgeCarried(items: Item[], isLast: boolean): Judged[] {
  const lastDone = items.filter(({ section }) => section === 'Done').slice(-2);
  return items.map((item, place) => {
    const isEnding = isLast && (item.section === 'Open' || lastDone.includes(item));
    return {
      ...item,
      worth: CARRIED[item.section] && CARRIED[item.section] + substance(item.text),
      turn: place - items.length,
      exchange: EARLIER,
      part: item.section === 'Asked' ? 'user' : isEnding ? 'ending' : 'work',
    };
  });
}
