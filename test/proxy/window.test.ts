import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { FORMATS } from '../support/dialogue';
import { scratchFolder } from '../support/folders';
import { filler, occurrences, proxyRig } from './support';

const rig = proxyRig();
const WINDOW = { 'x-sheaf-mode': 'window' };
const FACT = 'The staging database password rotates every Thursday at the Lisbon office.';
const isPrefix = (earlier, later) =>
  JSON.stringify(later.forwarded.slice(0, earlier.forwarded.length)) === JSON.stringify(earlier.forwarded);

/** A history that the proxy has never seen. */
function withPast(chat, turns, opening = 'Hello.') {
  for (let turn = 0; turn < turns; turn++) {
    chat
      .add(turn === 0 ? opening : `Turn ${turn}.`)
      .messages.push({ role: 'assistant', content: filler(turn, 300) });
  }
  return chat;
}

describe.each(FORMATS)('%s', (format) => {
  test('older turns fold in steps, calls keep their results, and a folded fact comes back', async () => {
    let serial = 0;
    const billing = rig.bill(({ toolResults }) =>
      ++serial % 2 && toolResults.length === 0
        ? { toolCalls: [{ name: 'ls' }] }
        : { text: filler(serial, 200) },
    );
    const chat = rig.dialogue(format, { headers: WINDOW, body: { cache_control: { type: 'ephemeral' } } });
    if (format !== 'anthropic') chat.messages.push({ role: 'system', content: 'Be brief.' });
    const sent = [await chat.say(`${filler('a', 500)}\n${FACT}`)];
    for (let turn = 2; turn <= 26; turn++) {
      // The user speaks between a call and its result, wherever the format allows it.
      chat.addResult(filler(`r${turn}`, 100));
      if (format === 'anthropic' && turn % 2)
        chat.messages.at(-1).content.push({ type: 'text', text: `Also ${turn}.` });
      sent.push(await chat.go());
      if (turn === 3) chat.messages.push({ role: 'system', content: 'Use metric units.' });
      sent.push(await chat.say(`Turn ${turn}.`));
    }
    const folds = sent.slice(1).filter((request, at) => !isPrefix(sent[at], request));
    expect(folds.length).toBeGreaterThan(0);
    expect(folds.length).toBeLessThan(6);
    expect(billing.refusals).toEqual([]);

    const last = sent.at(-1);
    expect(
      ['<sheaf-summary>', 'Use metric units.', 'Turn 25.'].map((text) =>
        occurrences(last.upstream.body, text),
      ),
    ).toEqual([1, 1, 1]);
    expect(last.upstream.body.length).toBeLessThan(last.body.length * 0.8);
    expect(Number(last.response.headers.get('x-sheaf-tokens-saved'))).toBeGreaterThan(0);
    if (format !== 'anthropic') expect(last.forwarded[0].content).toBe('Be brief.');
    const asked = await chat.addResult('').say('When does the staging database password rotate?');
    expect(asked.upstream.body).toContain(FACT);
  });

  test('a history that never came through the proxy is stored as it is folded', async () => {
    const chat = withPast(
      rig.dialogue(format, { headers: WINDOW }),
      40,
      'The quokka enclosure opens at nine.',
    );
    const { forwarded } = await chat.say('When does the quokka enclosure open?');
    expect(forwarded).toHaveLength(9);
    expect(JSON.stringify(forwarded.at(-1))).toContain('opens at nine');
  });

  test('nothing folds under signed thinking, in memory mode, or while turns are too small to pay for it', async () => {
    rig.bill(() => ({ text: 'Yes.', thinking: 'Hm.' }));
    const signed = rig.dialogue(format, { headers: WINDOW });
    await signed.say('Think.');
    const small = rig.dialogue(format, { headers: WINDOW });
    for (let turn = 0; turn < 20; turn++)
      small.add(`Small ${turn}.`).messages.push({ role: 'assistant', content: 'Yes.' });
    for (const chat of [withPast(signed, 40), withPast(rig.dialogue(format), 40), small]) {
      expect((await chat.say('Onward.')).forwarded).toHaveLength(
        chat.messages.length - (format === 'responses' ? 2 : 1),
      );
    }
  });
});

const SPEC = [
  '# Spec',
  '## Pagination',
  'Cursors expire after eleven minutes.',
  '## Filler',
  filler('s', 2500),
  '## End',
  'The last line.',
].join('\n\n');

async function pin(session) {
  await rig.api('/documents', { body: { name: 'spec.md', text: SPEC } });
  await rig.api('/pins', { body: { name: 'spec.md', session } });
  return { 'x-sheaf-session': session };
}

const breakpointsIn = ({ upstream }) => occurrences(upstream.body, '"cache_control"');
const hasWhole = ({ upstream }) => upstream.body.includes(JSON.stringify(SPEC).slice(1, -1));

describe.each(FORMATS)('a pinned document in %s', (format) => {
  test('rides whole and cached, through a fold, and in its own session only', async () => {
    const billing = rig.bill();
    const chat = rig.dialogue(format, { headers: { ...WINDOW, ...(await pin('pinned')) } });
    const first = await chat.say('When do cursors expire?');
    const second = await chat.say('And pagination?');
    expect([hasWhole(first), isPrefix(first, second), breakpointsIn(second)]).toEqual([
      true,
      true,
      Number(format === 'anthropic'),
    ]);
    expect(occurrences(second.upstream.body, 'eleven minutes')).toBe(1);
    expect(billing.bills[1].cacheRead).toBeGreaterThan(2000);

    const folded = await withPast(chat, 40).say('Onward.');
    expect([hasWhole(folded), folded.forwarded.length]).toEqual([true, 9]);
    expect(hasWhole(await rig.dialogue(format).say('Hello there.'))).toBe(false);
  });
});

test('no fifth breakpoint is added, and ours keeps to the order of lifetimes', async () => {
  const headers = await pin('marked');
  const mark = { type: 'ephemeral', ttl: '1h' };
  const withMarks = (count) => {
    const system = Array.from({ length: count - 1 }, () => ({
      type: 'text',
      text: 'Rule.',
      cache_control: mark,
    }));
    return rig
      .dialogue('anthropic', { headers, body: { system, cache_control: mark } })
      .say(`With ${count}.`);
  };
  const full = await withMarks(4);
  expect([hasWhole(full), breakpointsIn(full)]).toEqual([true, 4]);
  expect((await withMarks(3)).forwarded[0].content[0].cache_control).toEqual(mark);
});

test('where the model has no cache, the relevant chunks go in its place', async () => {
  const sent = await rig
    .dialogue('chat', { headers: await pin('uncached'), body: { model: 'gpt-4' } })
    .say('When do cursors expire?');
  expect(hasWhole(sent)).toBe(false);
  expect(sent.upstream.body).toContain('eleven minutes');
});

test('`doc add --pin` pins to the next conversation', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'spec.md'), SPEC);
  expect(
    await rig.sheaf.text(['doc', 'add', 'spec.md', '--pin', '--project', rig.project], { cwd }),
  ).toContain('pinned');
  expect(hasWhole(await rig.dialogue('anthropic').say('First chat.'))).toBe(true);
  expect(hasWhole(await rig.dialogue('anthropic').say('Second chat.'))).toBe(false);
});

describe('after the cache has lapsed', () => {
  const brief = proxyRig(() => ({ SHEAF_CACHE_SECONDS: '0.05' }));

  test.each(FORMATS)(
    '%s swaps a document for its chunks, only in window mode and never under signed thinking',
    async (format) => {
      await brief.api('/documents', { body: { name: 'spec.md', text: SPEC } });
      const afterLapse = async (session, mode, thinking) => {
        await brief.api('/pins', { body: { name: 'spec.md', session } });
        brief.bill(() => ({ text: 'Yes.', thinking }));
        const chat = brief.dialogue(format, {
          headers: { 'x-sheaf-session': session, 'x-sheaf-mode': mode },
        });
        expect(hasWhole(await chat.say(`Hello, ${session}.`))).toBe(true);
        await sleep(100);
        return chat.say('When do cursors expire?');
      };
      const swapped = await afterLapse('swapped', 'window');
      expect(hasWhole(swapped)).toBe(false);
      expect(swapped.upstream.body).toContain('eleven minutes');
      expect(hasWhole(await afterLapse('kept', 'memory'))).toBe(true);
      expect(hasWhole(await afterLapse('signed', 'window', 'Hm.'))).toBe(true);
    },
  );
});

test('a folded thread goes on when the setting for the summariser has since gone wrong', async () => {
  const chat = withPast(rig.dialogue('chat', { headers: WINDOW }), 30);
  expect((await chat.say('Go on.')).upstream.body).toContain('<sheaf-summary>');
  await rig.sheaf.stop();
  rig.sheaf.env.SHEAF_SUMMARY_MODEL = 'no-provider';
  await rig.sheaf.up();
  chat.options.url = rig.sheaf.url;
  const { response, upstream } = await chat.say('And on.');
  expect(response.headers.get('x-sheaf-degraded')).toBe('summary');
  expect(upstream.body).toContain('<sheaf-summary>');
});
