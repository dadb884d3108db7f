import { describe, expect, test } from 'vitest';
import { chatter, DATABASES, memoryStore, NOTHING } from '../../support/memory-store';

describe.each(DATABASES)('the embedder, with the store on $name', async ({ url }) => {
  const { embedder, sheaf, project } = await memoryStore(url);

  test('one refused text holds up no other, and is found by keyword', async () => {
    embedder.fail = (input) => (input.some((text) => text.includes('poison')) ? 400 : undefined);
    const { say, ask, embedded } = project();
    await say('one', [...chatter(3), 'This is poison ivy.', ...chatter(9).slice(3), 'A car.']);
    expect(await embedded()).toMatchObject({ pending: 0, search: 'hybrid' });
    expect(await ask('automobile')).toContain('A car.');
    expect(await ask('ivy')).toContain('poison');
  });

  test.each([
    ['fails on', { fail: (input) => (input.includes('The doctor is out.') ? 500 : undefined) }],
    ['leaves out', { omits: (text) => text === 'The doctor is out.' }],
  ])('a text that it %s waits alone, is counted, and is tried again', async (_, fault) => {
    Object.assign(embedder, fault);
    const { say, ask, save, api, embedded } = project();
    await say('one', [...chatter(3), 'The doctor is out.', 'Is it raining?']);
    await save('The car is red.');
    expect(await embedded()).toMatchObject({ pending: 1, search: 'hybrid', stalled: true });
    expect(await ask('automobile')).toContain('The car is red.');
    Object.assign(embedder, { fail: () => undefined, omits: () => false });
    await expect.poll(async () => (await api('/memory/status')).pending, { timeout: 60_000 }).toBe(0);
    expect(await ask('physician')).toContain('The doctor is out.');
  });

  test('while it is down search is by keyword, and vectors come later', async () => {
    const { save, ask, embedded, run } = project();
    await save('The kettle is new.');
    await embedded();
    embedder.fail = () => 503;
    await save('The car is red.');
    expect(await embedded()).toMatchObject({ pending: 1, stalled: true });
    expect(await run('status')).toMatch(/keyword only\. The model openai\/narrow failed \(503/);
    expect(await ask('red car')).toContain('The car is red.');
    embedder.fail = () => undefined;
    expect(await embedded()).toMatchObject({ pending: 0, search: 'hybrid' });
    expect(await ask('automobile')).toContain('The car is red.');
  });

  test('a new model, of another width, re-embeds with nothing lost', async () => {
    const { save, ask, embedded } = project();
    await save('The car is green.');
    await save('The doctor is out.');
    await embedded();
    await sheaf.stop();
    sheaf.env.SHEAF_EMBEDDING_MODEL = 'openai/wide';
    embedder.fail = (input) => (input.includes('The doctor is out.') ? 401 : undefined);
    await sheaf.up();
    expect(await ask('doctor')).toContain('The doctor is out.');
    expect(await ask('physician')).toBe(NOTHING);
    embedder.fail = () => undefined;
    await expect
      .poll(() => ask('physician'), { timeout: 60_000, interval: 250 })
      .toContain('The doctor is out.');
  });
});
