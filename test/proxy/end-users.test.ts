import { Sheaf } from 'sheaf';
import { describe, expect, test, vi } from 'vitest';
import { threadsOf } from '../../worker/proxy/threads/shards';
import { FORMATS } from '../support/dialogue';
import { actor, tokenFor } from '../support/people';
import { filler, NOTE, proxyRig, QUESTION } from './support';

const rig = proxyRig();
const PARCEL = 'My parcel must go to 12 Quince Lane, behind the bakery.';
const WHERE = 'Where must my parcel go?';
const as = (user?, token = rig.sheaf.token()) => actor(rig.sheaf, () => rig.project, token, user);
const untilStored = (who, text) => vi.waitFor(async () => expect(await who.texts()).toContain(text), 60_000);
const sentFor = async (format, options, text = WHERE) =>
  (await rig.dialogue(format, options).say(text)).upstream.body;

test.each([
  ['chat', 'X-Sheaf-User', (user) => ({ headers: { 'x-sheaf-user': user }, body: { user: 'anyone' } })],
  ['chat', 'user', (user) => ({ body: { user } })],
  ['responses', 'safety_identifier', (user) => ({ body: { safety_identifier: user, user: 'anyone' } })],
  ['anthropic', 'metadata.user_id', (user) => ({ body: { metadata: { user_id: user } } })],
])('in %s, the words of an end user named by %s are theirs alone', async (format, _, named) => {
  await rig.remember(NOTE);
  await rig.api('/settings', { method: 'PATCH', body: { sharePassages: true } });
  await as().talk('own', 'The parcel of the office must go to the Harbour depot.');
  await sentFor(format, named('ann'), PARCEL);
  await untilStored(as('ann'), PARCEL);

  expect(await sentFor(format, named('ann'))).toContain('Quince');
  expect(await sentFor(format, named('bo'))).not.toMatch(/Quince|Harbour/);
  expect(await sentFor(format, named('bo'), QUESTION)).toContain(NOTE);
  expect(await sentFor(format, {})).not.toContain('Quince');
  expect(await as('ann', await tokenFor(rig.sheaf, { person: 'ben' })).texts()).toEqual([NOTE]);
});

test("Claude Code's own user_id names no end user, and an id that is no name still parts two users", async () => {
  const claude = (session_id) => ({
    body: { metadata: { user_id: JSON.stringify({ device_id: 'd', session_id }) } },
  });
  await sentFor('anthropic', claude('one'), PARCEL);
  await untilStored(as(), PARCEL);
  expect(await sentFor('anthropic', claude('two'))).toContain('Quince');
  expect(await sentFor('chat', { body: { user: 'x\n'.repeat(300) } })).not.toContain('Quince');
});

test("in the library, an end user's summary, notes and documents are theirs, under one session id too", async () => {
  const sheaf = new Sheaf({
    provider: 'openai',
    apiKey: 'made-up',
    url: rig.sheaf.url,
    token: rig.sheaf.token(),
  });
  const [ann, bo] = ['änn', 'bo'].map((user) => sheaf.project(rig.project, { user, session: 'chat' }));
  await ann.chat({ model: 'mock', messages: [{ role: 'user', content: PARCEL }] });
  await untilStored(as('%C3%A4nn'), PARCEL);
  await ann.addDocument({ name: 'label.md', text: 'The parcel label says Quince Lane.' });
  await bo.addDocument({ name: 'label.md', text: 'The parcel label says Medlar Road.' });
  await ann.saveContext({ text: 'Her parcel goes to Quince Lane.', pin: true });
  expect((await ann.endSession()).text).toContain('Quince');

  await bo.chat({ model: 'mock', messages: [{ role: 'user', content: WHERE }] });
  expect(rig.provider.requests.at(-1).body).toContain('Medlar');
  expect(rig.provider.requests.at(-1).body).not.toContain('Quince');
  expect((await ann.getProjectContext({ task: 'parcel label' })).text).toContain('label says Quince');
  expect(await as().texts()).toEqual([]);
  const { id } = await as().save(NOTE);
  await expect(bo.saveContext({ text: 'Invoices are free.', replaces: [id] })).rejects.toThrow("project's");
  expect(() => sheaf.project('shop', { user: '' })).toThrow('not blank');
});

test("an export for an end user has their words, and none of the app's own or of another's", async () => {
  await as().talk('own', 'The parcel of the office must go to the Harbour depot.');
  await as('ann').talk('hers', PARCEL);
  await as('bo').talk('his', 'My parcel must go to Medlar Road.');
  const records = await as('ann').exported();
  expect(JSON.stringify(records)).toContain('Quince');
  expect(JSON.stringify(records)).not.toMatch(/Harbour|Medlar/);
  expect(records.filter(({ type }) => type === 'session').map(({ id }) => id)).toEqual(['hers']);

  rig.project += '-moved';
  await expect(as('ann').api('/import', { records })).rejects.toThrow('Leave out X-Sheaf-User');
  await as().api('/import', { records });
  expect([await as('ann').texts('kind=passage'), await as().texts()]).toEqual([[PARCEL], []]);
});

test('a token for the proxy alone gets no commit inserted', async () => {
  const commit = {
    hash: 'a'.repeat(40),
    author: 'Test',
    authoredAt: 1_700_000_000,
    committedAt: 1_700_000_000,
  };
  const message = 'Drop the price cache\n\nIt served stale prices after the nightly import.';
  await rig.sheaf.fetch(`/api/projects/${rig.project}/commits`, {
    body: { commits: [{ ...commit, message, files: [], changed: 0 }] },
  });
  const sentWith = async (terms) =>
    sentFor(
      'chat',
      { headers: { 'x-sheaf-token': await tokenFor(rig.sheaf, terms) } },
      'Why did we drop the price cache?',
    );
  expect(await sentWith({ person: 'ben' })).toContain('nightly import');
  expect(await sentWith({ person: 'shop', role: 'proxy' })).not.toContain('nightly import');
});

test("a removed document leaves every thread, in every version, and an end user's leaves only theirs", async () => {
  const remove = (headers = {}) =>
    rig.sheaf.fetch(`/api/projects/${rig.project}/documents/label.md`, { method: 'DELETE', headers });
  await as().api('/documents', { name: 'label.md', text: PARCEL });
  await as('ann').api('/documents', { name: 'label.md', text: 'Say Medlar.' });
  await rig.api('/pins', { body: { name: 'label.md', session: 'pinned' } });
  const chats = ['pinned', 'recalled'].map((id) =>
    rig.dialogue('anthropic', { headers: { 'x-sheaf-session': id } }),
  );
  expect((await chats[0].say('Hello.')).upstream.body).toContain('Quince');
  expect((await chats[1].say(WHERE)).upstream.body).toContain('Quince');
  await as().api('/documents', { name: 'label.md', text: 'Ask at the desk.' });

  expect((await remove({ 'x-sheaf-user': 'ann' })).ok).toBe(true);
  for (const chat of chats) expect((await chat.say('Thanks.')).upstream.body).toContain('Quince');
  expect((await remove()).ok).toBe(true);
  for (const chat of chats) expect((await chat.say('Goodbye.')).upstream.body).not.toContain('Quince');
  expect((await remove()).status).toBe(404);
});

test('a note that one project forgot leaves the threads of the project that it is merged into', async () => {
  const [into, from] = [rig.project, `${rig.project}-split`];
  await rig.remember(NOTE);
  const chat = rig.dialogue('chat');
  expect((await chat.say(QUESTION)).upstream.body).toContain('half to even');
  const other = actor(rig.sheaf, () => from, rig.sheaf.token());
  await other.forget({ ids: [(await other.save(NOTE)).id] });
  expect(await other.api('/merge', { to: into })).toMatchObject({ done: true });
  expect((await chat.say('Thanks.')).upstream.body).not.toContain('half to even');
});

test('what was said after the last summary leaves a thread that asked where the work was left', async () => {
  await as().talk('work', 'Pick a queue.', 'We decided to use Kafka for the queue.');
  const later = { role: 'user', content: 'Move the depot to Quince Lane.' };
  await as().api('/transcripts', JSON.stringify(later), { 'x-sheaf-session': 'work' });
  const chat = rig.dialogue('chat');
  expect((await chat.say('Where did we leave off?')).upstream.body).toContain('Kafka');
  await as().forget({ ids: [(await as().list()).find(({ text }) => text === later.content).id] });
  expect((await chat.say('Thanks.')).upstream.body).not.toContain('Quince');
});

test("one token's end users are spread over the Threads objects", () => {
  const env = { THREADS: { getByName: (name) => name } };
  const objects = Array.from({ length: 10_000 }, (_, id) =>
    threadsOf(env, { space: 's', person: 'app', user: `${id}` }),
  );
  const fullest = Math.max(
    ...[...new Set(objects)].map((name) => objects.filter((other) => other === name).length),
  );
  expect(fullest).toBeLessThan(1000);
});

describe.each(FORMATS)('forgetting in %s', (format) => {
  test('takes an insertion out of a signed thread, which goes on with one change of prefix', async () => {
    let serial = 0;
    const billing = rig.bill(({ prompt, toolResults }) => ({
      thinking: `Thought ${++serial}.`,
      ...(prompt.startsWith('List') && toolResults.length === 0
        ? { toolCalls: [{ name: 'ls' }] }
        : { text: `Answer ${serial}.` }),
    }));
    await as().talk('earlier', PARCEL);
    const chat = rig.dialogue(format);
    expect((await chat.say(WHERE)).upstream.body).toContain('Quince');
    const fork = chat.fork();
    await chat.say('List the files.');
    await as().forget({ session: 'earlier' });

    const later = [await chat.addResult('a.ts').go(), await chat.say('Thanks.'), await chat.say('Goodbye.')];
    for (const { upstream } of [...later, await fork.say('And then?'), await fork.say('Fine.')]) {
      expect(upstream.body).not.toContain('Quince');
    }
    expect(later[2].forwarded.slice(0, later[0].forwarded.length)).toEqual(later[0].forwarded);
    expect(later[2].upstream.body).toMatch(/signature|encrypted_content/);
    expect(billing.refusals).toEqual([]);
  });

  test('takes the words out of a fold, and the next fold leaves them out', async () => {
    const chat = rig.dialogue(format, { headers: { 'x-sheaf-mode': 'window' } });
    const ramble = (from) => {
      for (let turn = from; turn < from + 30; turn++) {
        chat
          .add(turn === 0 ? PARCEL : `Turn ${turn}.`)
          .messages.push({ role: 'assistant', content: filler(turn, 300) });
      }
    };
    ramble(0);
    expect((await chat.say('Go on.')).upstream.body).toMatch(/<sheaf-summary>.*Quince/);
    await as().forget({ match: 'quince lane' });
    expect((await chat.say('And on.')).upstream.body).not.toContain('Quince');
    ramble(30);
    const { body } = (await chat.say('Once more.')).upstream;
    expect(body).toContain('<sheaf-summary>');
    expect(body).not.toContain('Quince');
  });
});
