import type { Turn } from '../../core/transcripts/format';
import * as cues from './cues';
import { CLOSING_NOTES, type Item, type Section } from './layout';
import type { Sentence } from './sentences';

/** A sentence with its section, and how much a later reader would miss it. Zero leaves it out. */
export interface Judged extends Item {
  worth: number;
}

type Verdict = [section: Section, worth: number];

/** What a line of the previous summary is worth. What was open then may well have been done since. */
const CARRIED: Record<Section, number> = {
  Notes: 8,
  Asked: 2.2,
  Decided: 4.5,
  Done: 1.8,
  Learned: 2,
  Open: 1,
  Edited: 0,
};

function substance(text: string): number {
  return Math.min(text.match(cues.SPECIFIC)?.length ?? 0, 2) * 0.3 + (cues.REASON.test(text) ? 1.5 : 0);
}

function ofUser({ text }: Sentence, isAnswered: boolean): Verdict {
  if (text.endsWith('?')) return [isAnswered ? 'Asked' : 'Open', 1];
  if (cues.CHOICE.test(text) || cues.CONTRAST.test(text) || cues.RULING.test(text)) return ['Decided', 5];
  return cues.REQUEST.test(text) ? ['Asked', 2.5] : ['Learned', 2];
}

function ofAssistant({ text, under, isListed }: Sentence, next: Turn | undefined): Verdict {
  if (text.endsWith('?')) return ['Open', next ? 0 : 1];
  const isExplained = cues.REASON.test(text);
  const isOwned = cues.CONTRAST.test(text) || /\b(?:because|since)\b/i.test(text);
  if (cues.NARRATION.test(text) && !isOwned) return ['Done', 0];
  if (cues.CHOICE.test(text))
    return ['Decided', next?.role === 'user' && cues.ASSENT.test(next.text) ? 5.5 : 4.5];
  const isOutcome = cues.OUTCOME.test(text) || (isListed && cues.OUTCOME.test(under));
  const isKey = cues.KEY_HEADING.test(under);
  if ((isOutcome || isKey || cues.NARRATION.test(text)) && (isExplained || cues.CONTRAST.test(text)))
    return ['Decided', 3];
  if (cues.FINDING.test(text)) return ['Learned', 3];
  const emphasis = isKey ? 0.8 : 0;
  return isOutcome
    ? ['Done', 1.5 + emphasis]
    : ['Learned', (cues.CONTRAST.test(text) ? 1.3 : 0.7) + emphasis];
}

export function judge(sentence: Sentence, turns: Turn[]): Judged {
  const { text, turn, place, under, isListed } = sentence;
  if (turns[turn]?.name === CLOSING_NOTES) return { text, section: 'Notes', worth: 30 };
  const isUser = turns[turn]?.role === 'user';
  const next = turns[turn + 1];
  const isUnfinished = cues.UNFINISHED.test(text) || (isListed && cues.UNFINISHED.test(under));
  if (isUnfinished && !cues.CHOICE.test(text) && !text.endsWith(':')) {
    return { text, section: 'Open', worth: turn >= turns.length - 3 ? 4.5 : 1 };
  }
  const [section, base] = isUser ? ofUser(sentence, next !== undefined) : ofAssistant(sentence, next);
  if (base === 0 || (cues.COURTESY.test(text) && section !== 'Decided')) return { text, section, worth: 0 };
  // The assistant's last words before the user speaks again are its account of the work, or its proposal.
  const isAside = !isUser && next?.role === 'assistant' && next.name !== CLOSING_NOTES;
  const isOpening = turn === 0 && isUser && section !== 'Decided';
  const standing =
    (isAside ? 0.5 : 1) * (place < 2 ? 1.15 : 1) * (text.endsWith(':') ? 0.5 : 1) * (isOpening ? 1.3 : 1);
  // Later work often overtakes earlier work, but a decision stands.
  const recency = section === 'Done' ? 0.8 + (0.6 * turn) / turns.length : 1;
  return { text, section, worth: (base + substance(text)) * standing * recency };
}

export function judgeCarried(item: Item): Judged {
  return { ...item, worth: CARRIED[item.section] && CARRIED[item.section] + substance(item.text) };
}
