import type { Insertion } from '../formats/format';
import type { Plan } from '../threads/step';
import type { Conversation } from './conversation';
import { fieldOf, itemsOf, type Span, spliced, wholeOf } from './json-spans';
import { withoutThinking } from './thinking';

/** The plan's additions, by the index of the message that takes them. */
function insertionsOf({ turns, caching }: Conversation, { additions }: Plan): Map<number, Insertion> {
  const places = new Map(turns.map(({ history, index }) => [history, index]));
  const lastDocument = additions.findLast(({ pin }) => pin);
  const insertions = new Map<number, Insertion>();
  for (const addition of additions) {
    // An addition has no place when the provider holds that part of the history.
    const index = places.get(addition.history);
    if (index === undefined || addition.forgottenAt) continue;
    const insertion = insertions.get(index) ?? { leading: [], memory: [] };
    const cacheControl = addition === lastDocument ? caching.breakpointAt?.(index) : undefined;
    if (addition.kind === 'memory') insertion.memory.push(addition.text);
    else insertion.leading.push({ text: addition.text, cacheControl });
    insertions.set(index, insertion);
  }
  return insertions;
}

/** Takes out the folded messages. Instructions among them still hold, so they follow the first kept one. */
function foldEdits(
  { text, messages, turns }: Conversation,
  { keptFrom }: Plan,
  spans: Span[],
): [Span, string][] {
  const start = turns[0]?.index ?? 0;
  const end = turns.find(({ history }) => history === keptFrom)?.index ?? start;
  const [first, kept] = [spans[start], spans[end]];
  if (!first || !kept || end === start) return [];
  const instructions = spans
    .filter((_, index) => index > start && index < end && messages[index]?.role === 'instructions')
    .map((span) => `,${text.slice(span.start, span.end)}`);
  return [
    [{ start: first.start, end: kept.start }, ''],
    [{ start: kept.end, end: kept.end }, instructions.join('')],
  ];
}

function withAdditions(conversation: Conversation, plan: Plan): string {
  const { text, format } = conversation;
  const insertions = insertionsOf(conversation, plan);
  const list =
    (insertions.size > 0 || plan.keptFrom !== undefined) && fieldOf(text, wholeOf(text), format.field);
  if (!list) return text;

  const isOneString = text[list.start] === '"';
  const spans = isOneString ? [list] : itemsOf(text, list);
  const edits = [...insertions].flatMap(([index, insertion]): [Span, string][] => {
    const message = spans[index];
    const content = isOneString ? message : message && fieldOf(text, message, 'content');
    return content ? [[content, format.insert(text.slice(content.start, content.end), insertion)]] : [];
  });
  return spliced(text, [...edits, ...foldEdits(conversation, plan, spans)]);
}

/** The body to forward: the client's, with the plan applied and every other byte as it was. */
export function rewritten(conversation: Conversation, plan: Plan): string {
  const text = withAdditions(conversation, plan);
  const marks = plan.voidThinking?.marks ?? [];
  return marks.length > 0 ? withoutThinking(text, conversation.format, marks) : text;
}
