import fc from 'fast-check';
import { expect, test } from 'vitest';
import { detach } from '../../../worker/proxy/request/attachments';

const ENCODED = 'QUJD'.repeat(10_000);
const restOf = (body) => Buffer.from(detach(Buffer.from(JSON.stringify(body, null, 2))).rest).toString();

test.each([
  { type: 'image', source: { type: 'base64', data: ENCODED } },
  { type: 'image_url', image_url: { url: `data:image/png;base64,${ENCODED}` } },
  { type: 'input_image', image_url: `data:image/png;base64,${ENCODED}` },
  { type: 'input_file', file_data: ENCODED },
])('the bytes of an $type are never decoded', (block) => {
  expect(restOf([block, block]).length).toBeLessThan(500);
});

test.each([
  { type: 'text', text: ENCODED },
  { type: 'text', text: JSON.stringify({ data: ENCODED }) },
  { type: 'redacted_thinking', data: ENCODED },
  { data: ENCODED, type: 'redacted_thinking' },
  { type: 'reasoning', encrypted_content: ENCODED },
])('$type is left to be read', (block) => {
  expect(JSON.parse(restOf(block))).toEqual(block);
});

test('what is left is JSON, and any part of it gets its own files back', async () => {
  const text = fc.array(fc.constantFrom(ENCODED, 'data:', '"', '\\', 'é', '"data":"'), { maxLength: 4 });
  const key = fc.constantFrom('data', 'url', 'text', '"data');
  const block = fc.dictionary(
    key,
    text.map((parts) => parts.join('')),
  );
  const property = fc.asyncProperty(fc.array(block, { maxLength: 5 }), async (blocks) => {
    const { rest, attach } = detach(Buffer.from(JSON.stringify(blocks)));
    const edited = JSON.stringify(JSON.parse(Buffer.from(rest).toString()).slice(1));
    expect(await new Response(attach(edited)).text()).toBe(JSON.stringify(blocks.slice(1)));
  });
  await fc.assert(property, { seed: 19, numRuns: 100 });
});
