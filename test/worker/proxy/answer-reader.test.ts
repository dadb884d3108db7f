import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AnswerReader } from '../../../worker/proxy/answer/answer-reader';
import { FORMATS } from '../../../worker/proxy/formats';
import { anthropic } from '../../support/wire/anthropic';
import { chat } from '../../support/wire/chat';
import { responses } from '../../support/wire/responses';

const REQUEST = { model: 'mock', stream_options: { include_usage: true } };
const USAGE = { input: 900, cacheRead: 500, cacheWrite: 0, output: 7 };
const WIRES = [anthropic, chat, responses];

const saying = (text) => ({
  serial: 1,
  text,
  thinking: { text: 'Private musings.', signature: 'signed' },
  toolCalls: [{ id: 'call_1', name: 'ls' }],
  usage: USAGE,
});

function read(wire, bytes, cuts = []) {
  const reader = new AnswerReader(FORMATS.find(({ path }) => path === wire.path));
  const ends = [...cuts.map((cut) => cut % bytes.length).sort((left, right) => left - right), bytes.length];
  for (const [at, end] of ends.entries()) reader.feed(bytes.subarray(ends[at - 1] ?? 0, end));
  return reader.end();
}

test.each(WIRES)('a $name answer reads the same wherever its bytes are split', (wire) => {
  const text = fc.string({ unit: 'binary', minLength: 1, maxLength: 80 });
  const framing = fc.constantFrom('\n', '\r\n', '\r', 'whole');
  fc.assert(
    fc.property(text, framing, fc.array(fc.nat(), { maxLength: 200, size: 'max' }), (said, newline, cuts) => {
      const body =
        newline === 'whole'
          ? JSON.stringify(wire.whole(saying(said), REQUEST))
          : wire.events(saying(said), REQUEST).join('').replaceAll('\n', newline);
      expect(read(wire, Buffer.from(body), cuts)).toMatchObject({
        texts: [said],
        calls: ['call_1'],
        signatures: ['signed'],
        usage: USAGE,
        isComplete: true,
      });
    }),
    { seed: 6, numRuns: 150 },
  );
});

test.each(WIRES)('a $name answer that is cut before its end is never complete', (wire) => {
  const events = wire
    .events(saying('All of it.'), { model: 'mock' })
    .filter((event) => !event.includes('[DONE]'));
  for (const body of [events.join('').trimEnd(), JSON.stringify(wire.whole(saying('All of it.'), REQUEST))]) {
    const bytes = Buffer.from(body);
    expect(read(wire, bytes).isComplete).toBe(true);
    for (let end = 1; end < bytes.length; end += 3)
      expect(read(wire, bytes.subarray(0, end)).isComplete).toBe(false);
  }
});
