import { describe, expect, test } from 'vitest';
import { FORMATS } from '../support/dialogue';
import { LATER_NOTE, NOTE, occurrences, proxyRig, QUESTION } from './support';

const rig = proxyRig();
const startsWith = (later, earlier) =>
  expect(later.forwarded.slice(0, earlier.forwarded.length)).toEqual(earlier.forwarded);
/** The note reached the provider, although the client never sent it. */
function expectInserted({ body, forwarded }) {
  expect(body).not.toContain(NOTE);
  expect(JSON.stringify(forwarded)).toContain(NOTE);
}
const sessionOf = ({ response }) => response.headers.get('x-sheaf-session');
const thinking = () => ({ text: 'Noted.', thinking: 'Hm.' });

describe.each(FORMATS)('%s', (format) => {
  test('each of 20 turns keeps all that the last one sent, and a memory goes in once', async () => {
    await rig.remember(NOTE);
    const billing = rig.bill(({ prompt, toolResults }) =>
      prompt.includes('step 3') && toolResults.length === 0
        ? { ...thinking(), toolCalls: [{ name: 'ls' }] }
        : thinking(),
    );
    const chat = rig.dialogue(format, { body: { stream: true } });
    const first = await chat.say(QUESTION);
    expect(first.response.headers.get('x-sheaf-retrieved')).toBe('1');
    expect(Number(first.response.headers.get('x-sheaf-tokens-saved'))).toBeLessThan(0);
    let last = first;
    for (let turn = 2; turn <= 20; turn++) {
      if (turn === 10) await rig.remember(LATER_NOTE);
      const next = await chat.say(`${QUESTION} This is step ${turn}.`);
      startsWith(next, last);
      last = turn === 3 ? await chat.addResult('a.txt').go() : next;
      startsWith(last, next);
    }
    expect(billing.refusals).toEqual([]);
    expect(
      [NOTE, LATER_NOTE, 'This is step 2.'].map((text) => occurrences(last.upstream.body, text)),
    ).toEqual([1, 1, 1]);
    expect(sessionOf(last)).toBe(sessionOf(first));
  });

  test('a fork, and a session resumed after its end, still get their insertions', async () => {
    await rig.remember(NOTE);
    rig.bill(thinking);
    const chat = rig.dialogue(format, { headers: { 'x-sheaf-session': `first-${format}` } });
    const first = await chat.say(QUESTION);
    expectInserted(first);
    await rig.sheaf.tool(rig.project, 'end_session', { session: `first-${format}` });
    startsWith(await chat.fork({ 'x-sheaf-session': 'forked' }).say('And credit notes?'), first);
    startsWith(
      await chat.fork({ 'x-sheaf-project': `${rig.project}-moved` }).say('And in the other project?'),
      first,
    );
    startsWith(await chat.fork({ 'x-sheaf-mode': 'off' }).say('And with Sheaf off?'), first);
    startsWith(await chat.say('And refunds?'), first);
  });

  test('two chats that open with the same words each keep their own insertion', async () => {
    await rig.remember(NOTE);
    const [older, newer, unaided] = [
      rig.dialogue(format),
      rig.dialogue(format),
      rig.dialogue(format, { headers: { 'x-sheaf-mode': 'off' } }),
    ];
    const olderOpening = await older.say(QUESTION);
    await rig.remember(LATER_NOTE);
    const newerOpening = await newer.say(QUESTION);
    const unaidedOpening = await unaided.say(QUESTION);
    expectInserted(olderOpening);
    expect(olderOpening.upstream.body).not.toContain(LATER_NOTE);
    expect(newerOpening.upstream.body).toContain(LATER_NOTE);
    expect(unaidedOpening.upstream.body).toBe(unaidedOpening.body);
    expect(sessionOf(newerOpening)).not.toBe(sessionOf(olderOpening));
    startsWith(await older.say('Thanks.'), olderOpening);
    startsWith(await newer.say('Thanks.'), newerOpening);
    startsWith(await unaided.say('Thanks.'), unaidedOpening);
  });

  test("the same words in another project get none of this one's memory", async () => {
    await rig.remember(NOTE);
    const chat = rig.dialogue(format);
    expectInserted(await chat.say(QUESTION));
    const elsewhere = await chat.fork({ 'x-sheaf-project': `${rig.project}-other` }).say('Go on.');
    expect(elsewhere.upstream.body).toBe(elsewhere.body);
  });

  test.each([
    ['no session', {}],
    ['a session', { 'x-sheaf-session': 'retrying' }],
  ])('a retry with %s gets the same insertion, and one turn is stored', async (_, headers) => {
    await rig.remember(NOTE);
    const chat = rig.dialogue(format, { headers }).add(QUESTION);
    rig.provider.script = { error: { status: 529 } };
    const failed = await chat.send();
    await rig.remember(LATER_NOTE);
    rig.provider.script = 'Half to even.';
    const retried = await chat.send();
    expectInserted(retried);
    expect(retried.upstream.body).toBe(failed.upstream.body);
    await chat.send();
    await expect.poll(rig.passages, { timeout: 30_000 }).toEqual(['Half to even.', QUESTION]);
  });

  test('an opening that is sent again after a lost answer is the same turn', async () => {
    await rig.remember(NOTE);
    rig.provider.script = 'Invoices are rounded half to even for the tax office.';
    const chat = rig.dialogue(format).add(QUESTION);
    const lost = await chat.send();
    expectInserted(lost);
    await expect.poll(rig.passages, { timeout: 30_000 }).toHaveLength(2);
    const again = await chat.send();
    expect(again.upstream.body).toBe(lost.upstream.body);
    expect(sessionOf(again)).toBe(sessionOf(lost));
  });

  test('an answer that the client has changed does not lose the insertion before it', async () => {
    await rig.remember(NOTE);
    const chat = rig.dialogue(format).add(QUESTION);
    const first = await chat.send();
    expectInserted(first);
    chat.messages.push({ role: 'assistant', content: 'Something shorter.' });
    startsWith(await chat.say('Go on.'), first);
  });

  test('subagents and side requests share a session, and keep to their own threads', async () => {
    await rig.remember(NOTE);
    const isClaude = format === 'anthropic';
    const id = `host-${format}`;
    const headers = isClaude ? { 'x-claude-code-session-id': id } : { 'session-id': id, 'thread-id': id };
    const main = rig.dialogue(format, { headers });
    const subagent = main.fork(isClaude ? { 'x-claude-code-agent-id': 'a1' } : { 'thread-id': 'a1' });
    const aside = isClaude
      ? rig.dialogue(format, { headers, body: { system: 'Write a short title for this conversation.' } })
      : main.fork({ 'x-codex-turn-metadata': '{"request_kind":"compaction"}' });

    const titled = await aside.say(QUESTION);
    expect(titled.upstream.body).toBe(titled.body);
    const first = await main.say(QUESTION);
    expectInserted(first);
    const delegated = await subagent.say(`Find out: ${QUESTION}`);
    expect(delegated.upstream.body).toContain(NOTE);
    startsWith(await main.say('Go on.'), first);
    startsWith(await subagent.say('Report back.'), delegated);
    expect(sessionOf(first)).toBe(id);
    await expect.poll(rig.passages, { timeout: 30_000 }).toHaveLength(4);
    expect(await rig.passages()).toEqual(expect.arrayContaining([QUESTION, 'Go on.']));
  });

  test('memory that a hook has shown is neither inserted nor stored again', async () => {
    await rig.remember(NOTE);
    const shown = await rig.sheaf.tool(rig.project, 'get_project_context', { task: QUESTION });
    expect(shown).toContain(NOTE);
    rig.provider.script = 'Half to even.';
    const chat = rig.dialogue(format).add(QUESTION);
    chat.messages.push({ role: 'system', content: shown.replace('half to even', '…') });
    const sent = await chat.send();
    expect(sent.upstream.body).toBe(sent.body);
    await expect.poll(rig.passages, { timeout: 30_000 }).toEqual(['Half to even.', QUESTION]);
  });

  test("off adds and stores nothing, and can be a project's default", async () => {
    await rig.remember(NOTE);
    await rig.api('/settings', { method: 'PATCH', body: { proxyMode: 'off' } });
    const sent = await rig.dialogue(format).say(QUESTION);
    expect(sent.upstream.body).toBe(sent.body);
    expect(sent.response.headers.get('x-sheaf-mode')).toBe('off');
    expect((await rig.api('/ledger')).proxy.requests).toBe(0);
    rig.provider.script = 'Stored.';
    await rig.dialogue(format, { headers: { 'x-sheaf-mode': 'memory' } }).say('Only this.');
    await expect.poll(rig.passages, { timeout: 30_000 }).toEqual(['Only this.', 'Stored.']);
  });
});

test('a message that flips between a string and a list, with a moving breakpoint, keeps its insertion', async () => {
  await rig.remember(NOTE);
  const billing = rig.bill(thinking);
  const chat = rig.dialogue('anthropic', { marksLast: true });
  const first = await chat.say(QUESTION);
  expect(first.forwarded[0].content.map(({ cache_control }) => Boolean(cache_control))).toEqual([
    false,
    true,
  ]);
  expect((await chat.say('Go on.')).upstream.body).toContain(NOTE);
  expect(billing.refusals).toEqual([]);
});

test('a history that OpenAI holds is followed by its id, and gets no memory twice', async () => {
  await rig.remember(NOTE);
  const chat = rig.dialogue('responses');
  const ask = (input, earlier) =>
    chat.send(JSON.stringify({ model: 'mock', input, previous_response_id: earlier?.upstream.whole.id }));
  const first = await ask(QUESTION);
  expect(first.upstream.json.input).toMatch(new RegExp(`^How are.*${NOTE}`, 's'));
  await rig.remember(LATER_NOTE);
  const second = await ask(QUESTION, first);
  const third = await ask(QUESTION, second);
  expect(second.upstream.body).toContain(LATER_NOTE);
  expect(second.upstream.body).not.toContain(NOTE);
  expect(third.upstream.body).toBe(third.body);
  expect(sessionOf(third)).toBe(sessionOf(first));
});

test('counting tokens replays insertions, and adds and records nothing', async () => {
  await rig.remember(NOTE);
  const chat = rig.dialogue('anthropic');
  const count = async () => {
    const { headers } = chat.options;
    const init = { method: 'POST', headers, body: chat.bodyText() };
    expect(await (await fetch(`${rig.sheaf.url}/v1/messages/count_tokens`, init)).json()).toHaveProperty(
      'input_tokens',
    );
    return rig.provider.requests.at(-1).body;
  };
  chat.add(QUESTION);
  expect(await count()).toBe(chat.bodyText());
  await chat.go();
  chat.add('Go on.');
  expect(await count()).toContain(NOTE);
  expect((await rig.api('/ledger')).proxy.requests).toBe(1);
});

test('what was inserted can be listed by session', async () => {
  await rig.remember(NOTE);
  const sent = await rig.dialogue('chat').say(QUESTION);
  const { insertions } = await rig.api(`/sessions/${sessionOf(sent)}/insertions`);
  expect(insertions).toMatchObject([{ turn: 1, kind: 'memory', text: expect.stringContaining(NOTE) }]);
});

test("hooks' insertions are listed beside the proxy's, and neither shows what was forgotten", async () => {
  const headers = { 'x-sheaf-session': 'both' };
  await rig.sheaf.tool(rig.project, 'save_context', { text: NOTE, pin: true });
  await rig.api('/briefing', { headers });
  await rig.api('/recall', { headers, body: { prompt: QUESTION } });
  await rig.api('/recall', { headers, body: { prompt: 'Which zebra won the regatta?' } });
  await rig.dialogue('chat', { headers }).say(QUESTION);
  const listed = async (session) => (await rig.api(`/sessions/${session}/insertions`)).insertions;
  const saying = (words) => [
    { turn: 1, kind: 'memory', text: expect.stringContaining(words) },
    { turn: 0, kind: 'memory', text: expect.stringContaining(words) },
    { turn: 0, kind: 'briefing', text: expect.stringContaining(words) },
  ];
  expect(await listed('both')).toMatchObject(saying(NOTE));
  expect(await listed('another')).toEqual([]);

  await rig.api('/memories/forget', { body: { match: 'half to even' } });
  expect(await listed('both')).toMatchObject(saying('is forgotten'));
  expect(JSON.stringify(await listed('both'))).not.toContain('half to even');
});
