import type { Content, WireFormat } from '../formats/format';
import { hashOf } from './conversation';
import { fieldOf, itemsOf, spliced, wholeOf } from './json-spans';

const MARK_CHARACTERS = 10;

/** Short names for the thinking in a message. */
export function thinkingMarks({ signatures }: Content): string[] {
  return signatures.map((signature) => hashOf(signature).slice(0, MARK_CHARACTERS));
}

/** A body without the thinking that has one of these marks, or any before it. */
export function withoutThinking(text: string, format: WireFormat, marks: string[]): string {
  const list = fieldOf(text, wholeOf(text), format.field);
  if (!list || text[list.start] !== '[') return text;
  const items = itemsOf(text, list).map(({ start, end }) => text.slice(start, end));
  const messages = items.map((item) => format.messageOf(JSON.parse(item)));
  const voided = new Set(marks);
  let last = messages.findLastIndex((message) => thinkingMarks(message).some((mark) => voided.has(mark)));
  if (last < 0) return text;
  // Where thinking is an item of its own, the rest of its answer refers to it.
  while (messages[last + 1]?.role === 'assistant' && messages[last + 1]?.signatures.length === 0) last += 1;
  const kept = items.flatMap((item, index) =>
    index <= last && messages[index]?.role === 'assistant' ? (format.withoutThinking(item) ?? []) : item,
  );
  return spliced(text, [[list, `[${kept.join(',')}]`]]);
}
