import type { Memory } from '../../core/memory';
import { readCommand } from '../../core/transcripts/commands';
import { CONTRAST, FILLER, NARRATION, REASON } from '../summaries/cues';

const LONGEST_NARRATION = 300;

/** Whether all that the assistant says in a passage is what it is about to do. */
export function isNarration({ kind, speaker, text, details }: Memory): boolean {
  if (kind !== 'passage' || speaker !== 'assistant' || details.act || text.length > LONGEST_NARRATION)
    return false;
  // How or why it will be done is worth having.
  if (/\bby \w+ing\b/.test(text) || REASON.test(text) || CONTRAST.test(text)) return false;
  const sentences = text.split(/(?<=[.!?:])\s+/).map((sentence) => sentence.replace(FILLER, ''));
  return (
    sentences.every((sentence) => !sentence || NARRATION.test(sentence)) &&
    /\b(?:let me|let['’]s|i['’]ll|i will|going to)\b/i.test(text)
  );
}

export function commandIn({ text, details }: Memory): ReturnType<typeof readCommand> {
  return details.act === 'command' ? readCommand(text) : undefined;
}
