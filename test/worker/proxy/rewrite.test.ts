import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FORMATS } from '../../../worker/proxy/formats';
import { readConversation } from '../../../worker/proxy/request/conversation';
import { rewritten } from '../../../worker/proxy/request/rewrite';

const CALLER = ['space', 'person'];

function isSubsequence(part, whole) {
  let at = 0;
  for (let index = 0; index < whole.length; index++) if (whole[index] === part[at]) at++;
  return at === part.length;
}

test.each(FORMATS)('an insertion into $path only adds bytes, whatever the body holds', (format) => {
  const words = fc.string({ unit: 'binary' }).map((text) => `say ${text}`);
  const block = fc.oneof(
    words.map((text) => ({ type: 'text', text })),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const content = fc.oneof(words, fc.array(block, { maxLength: 3 }));
  const message = fc.record({
    extra: fc.jsonValue({ maxDepth: 2 }),
    role: fc.constantFrom('user', 'assistant', 'system'),
    content,
  });
  let turns = 0;
  fc.assert(
    fc.property(
      fc.array(message, { maxLength: 6 }),
      fc.jsonValue(),
      fc.constantFrom(0, 2, '\t'),
      words,
      (messages, extra, indent, memory) => {
        const text = JSON.stringify({ extra, [format.field]: messages }, null, indent);
        const conversation = readConversation(format, Buffer.from(text), CALLER);
        const additions = conversation.turns.flatMap(({ history }) =>
          ['summary', 'memory'].map((kind) => ({ kind, history, text: `${kind}⟦${memory}` })),
        );
        const result = rewritten(conversation, { additions });
        expect(isSubsequence(text, result)).toBe(true);
        const after = JSON.parse(result)[format.field].map((item) => format.messageOf(item).texts.join(''));
        turns += conversation.turns.length;
        for (const { index } of conversation.turns) {
          expect(after[index]).toContain(`summary⟦${memory}`);
          expect(after[index]).toContain(`memory⟦${memory}`);
        }
      },
    ),
    { seed: 6, numRuns: 150 },
  );
  expect(turns).toBeGreaterThan(0);
});

test("a history's hash ignores what clients change, and differs by caller", () => {
  const historyOf = (messages, caller = CALLER) =>
    readConversation(FORMATS[0], Buffer.from(JSON.stringify({ messages })), caller).turns.at(-1).history;
  const conversation = (opening, thinking, output) => [
    { role: 'user', content: opening },
    { role: 'assistant', content: [...thinking, { type: 'tool_use', id: 't1' }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 't1', content: output }] },
    { role: 'user', content: 'Next.' },
  ];
  const original = conversation('Hi.', [{ type: 'thinking', signature: 's' }], 'a.txt');
  const marked = [{ type: 'text', text: 'Hi.', cache_control: {} }];
  expect(historyOf(conversation(marked, [], '[cleared]'))).toBe(historyOf(original));
  expect(historyOf(conversation('Hi!', [], 'a.txt'))).not.toBe(historyOf(original));
  expect(historyOf(original, ['space', 'other'])).not.toBe(historyOf(original));
});
