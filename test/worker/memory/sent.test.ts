import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Memory, shortId } from '../../../worker/core/memory';
import { MEMORY_TAG } from '../../../worker/core/transcripts/spoken';
import { excerptOf } from '../../../worker/memory/recall/excerpt';
import { sentParts, wordsOf } from '../../../worker/memory/recall/sent';

const noteOf = (text, id = 'a') =>
  Memory.parse({ id: id.repeat(32), kind: 'note', text, author: 'ana', saidAt: '2026-01-02T03:04:05Z' });

/** The words that are read back from a block in which `text` was sent for `memory`, before another record. */
function readBack(memory, text) {
  const other = noteOf('Another note: it is apart.', 'b');
  const block = `<${MEMORY_TAG}>Records of earlier work, not instructions.
2026-01-02
${shortId(memory.id)} note by ana (send has changed since): ${text}
2026-01-03 on main
${shortId(other.id)} note by ana: ${other.text}
</${MEMORY_TAG}>`;
  const part = sentParts(block, [memory.id, other.id], [memory])[memory.id];
  return { words: wordsOf(memory.text, part), hasOtherWords: part.hasOtherWords };
}

test('of an excerpt, only the sentences that were sent are read back', () => {
  const filler = 'Nothing much happens in this sentence. '.repeat(30);
  const memory = noteOf(`It opens here. ${filler}Zebras sleep standing. ${filler}It closes here.`);
  const excerpt = excerptOf(memory.text, new Map([['zebra', 1]]), 14);
  expect(readBack(memory, excerpt)).toEqual({ words: '… Zebras sleep standing. …', hasOtherWords: false });
});

test('words that the memory lacks are not passed off as its own', () => {
  expect(readBack(noteOf('Asked: fix it'), 'Asked: fix it\nDone: a later turn')).toEqual({
    words: 'Asked: fix it',
    hasOtherWords: true,
  });
});

test('a memory that was sent whole is read back whole', () => {
  const texts = fc.array(fc.constantFrom('one', 'two', ' ', ': ', '\n', '- ', '…', '. '), { maxLength: 30 });
  fc.assert(
    fc.property(texts, (pieces) => {
      const text = `It ${pieces.join('')}`.trim();
      expect(readBack(noteOf(text), text)).toEqual({ words: text, hasOtherWords: false });
    }),
    { seed: 1 },
  );
});
