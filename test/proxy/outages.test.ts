import { afterAll, expect, test } from 'vitest';
import { FORMATS } from '../support/dialogue';
import { mockProvider } from '../support/provider';
import { NOTE, proxyRig, QUESTION } from './support';

function embeddings({ json }) {
  const data = [json.input].flat().map((text, index) => ({ index, embedding: [1, text.length % 7, 2, 3] }));
  return { chunks: () => [JSON.stringify({ data })] };
}

let embedder;
const rig = proxyRig(async () => {
  embedder = await mockProvider(embeddings);
  return {
    SHEAF_RECALL_SECONDS: '6',
    SHEAF_EMBEDDING_MODEL: 'openai/mock',
    SHEAF_EMBEDDING_URL: embedder.url,
    SHEAF_EMBEDDING_KEY: 'made-up',
  };
});
afterAll(() => embedder.close());

test('with the embedder hanging, and then the database gone, requests go through, replay and say so', async () => {
  await rig.remember(NOTE);
  const billing = rig.bill(() => ({ text: 'Noted.', thinking: 'Hm.' }));
  const chats = FORMATS.map((format) => rig.dialogue(format));
  const degradedAt = async (text) => {
    const sent = await Promise.all(chats.map((chat) => chat.say(`${text} (${chat.options.format})`)));
    for (const { upstream } of sent) expect(upstream.body).toContain(NOTE);
    return sent.map(({ response }) => response.headers.get('x-sheaf-degraded'));
  };
  await degradedAt(QUESTION);
  await rig.api('/memory/status?wait');

  embedder.script = () => new Promise(() => {});
  expect(await degradedAt('And credit notes?')).toEqual(
    FORMATS.map(() => expect.stringMatching(/embedder|memory/)),
  );

  await rig.sheaf.stop();
  rig.sheaf.env.SHEAF_DB_URL = 'postgres://sheaf@127.0.0.1:1/gone';
  await rig.sheaf.up();
  for (const chat of chats) chat.options.url = rig.sheaf.url;
  expect(await degradedAt('And refunds?')).toEqual(FORMATS.map(() => 'memory'));
  expect(billing.refusals).toEqual([]);
});
