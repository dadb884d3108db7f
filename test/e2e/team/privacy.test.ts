import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { makeRepo } from '../../support/folders';
import { actor, tokenFor } from '../../support/people';
import { installation } from '../../support/sheaf';

const sheaf = installation();
const REMARK = 'Between us, I am leaving in March.';
let serial = 0;
let project;
let owner;
let ana;
let ben;

beforeAll(async () => {
  await sheaf.up();
  const as = (token) => actor(sheaf, () => project, token);
  owner = as(sheaf.token());
  ana = as(await tokenFor(sheaf, { person: 'ana', role: 'admin' }));
  ben = as(await tokenFor(sheaf, { person: 'ben' }, ana.token));
});
beforeEach(() => {
  project = `project-${++serial}`;
});
afterAll(() => sheaf.stop());

test("a token made with a browser's sign-in manages nobody's tokens", async () => {
  const headers = (token) => ({ authorization: `Bearer ${token}` });
  const { id } = await sheaf.json(['token', 'create', 'cy']);
  const revoke = (token) => sheaf.fetch(`/api/tokens/${id}`, { method: 'DELETE', headers: headers(token) });
  for (const signer of [owner, ana]) {
    let token = await tokenFor(sheaf, { self: true, label: 'dashboard' }, signer.token);
    for (let depth = 0; depth < 3; depth += 1) {
      await expect(tokenFor(sheaf, { person: 'dee' }, token)).rejects.toThrow("A browser's sign-in");
      expect((await revoke(token)).status).toBe(403);
      token = await tokenFor(sheaf, { self: true }, token);
    }
  }
  expect((await revoke(await tokenFor(sheaf, { self: true }, ana.token))).ok).toBe(true);
});

describe('who sees what', () => {
  test('a summary is private, in code tools too, until the project shares it. Closing notes are shared', async () => {
    const cwd = makeRepo('--- fees.ts\nexport function mooringFee() {}');
    await sheaf.text(['sync', '--project', project], { cwd });
    await ben.talk('s', REMARK, 'We decided to freeze mooringFee, because Ben is leaving.');
    await ben.api('/tools/end_session', { session: 's', notes: 'The harbour migration is half done.' });
    const seenBy = async (who) =>
      JSON.stringify([
        await who.recall('Is Ben leaving in March?'),
        await who.api('/briefing'),
        await who.api('/tools/read', { paths: ['fees.ts#mooringFee'] }),
        await who.exported(),
      ]);
    expect((await ben.api('/tools/read', { paths: ['fees.ts#mooringFee'] })).text).toContain('leaving');
    expect(await seenBy(ana)).not.toContain('leaving');
    expect(await ana.recall('harbour migration')).toContain('half done');
    expect((await ana.api('/briefing')).text).toContain('half done');

    expect(await ana.run('project', 'settings', '--share-summaries')).toMatch(/Summaries +shared/);
    expect(await ana.recall('Is Ben leaving in March?')).toContain('leaving');
    expect(await ana.texts('kind=passage')).not.toContain(REMARK);
  });

  test("only its author or an admin changes a pinned note or forgets someone's note", async () => {
    const text = 'Deploys need two approvals.';
    const { id } = await ana.save(text, { pin: true });
    await expect(ben.save('Deploys need none.', { replaces: [id] })).rejects.toThrow('only ana or an admin');
    await expect(ben.save(text, { pin: false })).rejects.toThrow('only ana or an admin');
    await expect(ben.save(text.toUpperCase(), { replaces: [id] })).rejects.toThrow('only ana or an admin');
    await expect(ben.forget({ ids: [id] })).rejects.toThrow('Only they or an admin');
    await expect(ben.forget({ author: 'ana' })).rejects.toThrow('Only an admin');
    expect(await ben.forget({ match: 'approvals' })).toMatchObject({ count: 0, remaining: { count: 1 } });
    expect(await owner.forget({ ids: [id] })).toMatchObject({ count: 1 });
  });

  test('a sync-only token syncs and reads, and changes no memory', async () => {
    const { token } = JSON.parse(await ana.run('token', 'create', 'ci', '--sync-only', '--json'));
    const options = {
      cwd: makeRepo('--- a.ts\nexport function price() {}'),
      env: { SHEAF_URL: sheaf.url, SHEAF_TOKEN: token, SHEAF_PROJECT: project },
    };
    const { id } = await ana.save('Prices are in cents.');
    await sheaf.text(['sync'], options);
    expect(await sheaf.text(['search', 'price'], options)).toContain('a.ts');
    expect(await sheaf.text(['review'], options)).toContain('No uncommitted changes');
    for (const args of [
      ['remember', 'x'],
      ['memory', 'forget', id],
      ['doc', 'add', 'a.ts'],
    ]) {
      expect((await sheaf.run(args, options)).stderr).toContain('can only sync and read');
    }
  });

  test("a space's admin manages that space's tokens, and no others", async () => {
    const fay = await tokenFor(sheaf, { space: 'fay', person: 'fay' });
    const call = async (token, path, method = 'GET') =>
      sheaf.fetch(`/api${path}`, { method, headers: { authorization: `Bearer ${token}` } });
    const gus = await tokenFor(sheaf, { person: 'gus' }, fay);
    const { tokens } = await (await call(fay, '/tokens')).json();
    expect(tokens.map(({ person }) => person)).toEqual(['fay', 'gus']);
    expect((await call(ana.token, `/tokens/${tokens[1].id}`, 'DELETE')).status).toBe(404);
    expect((await call(fay, `/tokens/${tokens[1].id}`, 'DELETE')).status).toBe(200);
    expect((await call(gus, '/me')).status).toBe(401);
    await expect(tokenFor(sheaf, { space: 'default', person: 'gus' }, fay)).rejects.toThrow("server's owner");
    await expect(tokenFor(sheaf, { person: 'owner' }, ana.token)).rejects.toThrow("server's owner");
    await expect(tokenFor(sheaf, { person: 'gus' }, ben.token)).rejects.toThrow('Only an admin');
  });
});

describe('replacing', () => {
  test('mending a summary changes only it, keeps it private, and can be undone', async () => {
    await ben.talk('s', REMARK, 'We decided to hand the biling service to Cleo.');
    const [summary] = await ben.list('kind=summary');
    const mended = summary.text.replace('biling', 'billing');
    await ben.save(mended, { replaces: [summary.id] });
    expect(await ben.texts('kind=summary')).toEqual([mended]);
    expect(await ben.texts('kind=passage')).toHaveLength(2);
    expect(await ana.texts('history=true')).toEqual([]);
    expect(await ben.run('memory', 'restore', summary.shortId)).toContain('Current again');
    expect(await ben.texts('kind=summary')).toEqual([summary.text]);
  });

  test('a mended summary stands for its session in the briefing and in the list of sessions', async () => {
    await ben.talk('older', 'Pick a queue.', 'We decided to use Kafka for the queue.');
    await ben.talk('s', REMARK, 'We decided to hand the biling service to Cleo.');
    const [summary] = await ben.list('kind=summary&session=s');
    const mended = summary.text.replace('biling', 'billing');
    await ben.save(mended, { replaces: [summary.id] });
    expect((await ben.api('/briefing')).text).toContain('billing service');
    expect((await ben.api('/sessions?id=s')).sessions[0].summary.text).toBe(mended);
    expect((await ben.api('/tools/end_session', { session: 's' })).data.summary.text).toBe(mended);
  });

  test('a second correction of one note is refused and names the first, and history says who did what', async () => {
    const first = await ana.save('The queue is Kafka.');
    const second = await ben.save('The queue is RabbitMQ.', { replaces: [first.id] });
    await expect(ana.save('The queue is NATS.', { replaces: [first.id] })).rejects.toThrow(second.id);
    await ana.restore(second.id);
    expect(await ana.texts()).toEqual(['The queue is Kafka.']);
    expect(await ana.run('memory', 'show', first.id)).toMatch(/replaced by ben.*\nrestored by ana/);
    await expect(ana.restore(first.id)).rejects.toThrow('nothing to undo');
  });

  test('a change of case has history, and a note saved beside an open session is not filed under it', async () => {
    await ana.api('/transcripts', '{"role":"user","content":"Hello."}', { 'x-sheaf-session': 'open' });
    const { id } = await ana.save('use pnpm');
    await ana.save('Use pnpm.', { replaces: [id] });
    expect((await ana.api(`/memories/${id}`)).replaced).toMatchObject([{ text: 'use pnpm' }]);
    await ana.forget({ session: 'open' });
    expect(await ana.texts()).toEqual(['Use pnpm.']);
  });
});

describe('forgetting', () => {
  test("takes every wording of one's own, and someone else's is current again", async () => {
    const first = await ana.save('The code is 1111.');
    const second = await ben.save('The code is 2222.', { replaces: [first.id] });
    const third = await ben.save('The code is 3333.', { replaces: [second.id] });
    expect(await ben.run('memory', 'forget', third.id)).toMatch(/Forgot 2 memories.\nCurrent again:.*1111/s);
    expect(JSON.stringify(await ben.exported())).not.toMatch(/is (2222|3333)/);
    expect(await ben.texts()).toEqual(['The code is 1111.']);
  });

  test('says what still holds the words: quoted if readable, counted for an admin, and otherwise not at all', async () => {
    await ben.talk('s', REMARK);
    await actor(sheaf, () => project, ana.token, 'ann').talk('s', REMARK);
    const { id } = await ben.save(REMARK);
    const { remaining } = await ben.forget({ ids: [id] });
    expect(remaining).toEqual({
      count: 2,
      memories: ['summary', 'passage'].map((kind) => expect.objectContaining({ kind, author: 'ben' })),
    });
    await ben.forget({ session: 's' });
    expect(await ben.run('memory', 'forget', '--match', 'leaving')).toBe('No memory matches.');
    expect(await ben.forget({ user: 'ann' })).toMatchObject({ count: 0 });
    expect(await owner.run('memory', 'forget', '--match', 'leaving')).toMatch(
      /in 2 private memories.*--everyone/,
    );
    expect(await owner.run('memory', 'forget', '--match', 'leaving', '--everyone')).toBe(
      'Forgot 2 memories.',
    );
  });

  test("an admin removes all of one teammate's words, or one end user's", async () => {
    const [ann, bo] = ['ann', 'bo'].map((user) => actor(sheaf, () => project, ana.token, user));
    for (const who of [ben, ann, bo]) await who.talk('s', REMARK);
    await owner.run('memory', 'forget', '--author', 'ben');
    await owner.run('memory', 'forget', '--user', 'ann');
    expect([await ben.texts(), await ann.texts(), (await ann.api('/sessions')).sessions]).toEqual([
      [],
      [],
      [],
    ]);
    expect(await bo.texts()).toContain(REMARK);
  });

  test('a summary is written again without a forgotten passage', async () => {
    await ben.talk('s', REMARK, 'We decided to keep the ledger in Postgres.');
    await ben.forget({ match: 'leaving' });
    const [summary] = await ben.texts('kind=summary');
    expect(summary).toContain('Postgres');
    expect(summary).not.toContain('leaving');
  });

  test('an older export and then the newest leave it gone, and a note that was saved again stays', async () => {
    await owner.talk('s', REMARK);
    await owner.save('Use pnpm.');
    const older = await owner.exported();
    await owner.forget({ match: 'leaving' });
    await owner.forget({ match: 'pnpm' });
    const newer = await owner.exported();
    project += '-restored';
    for (const records of [older, newer, older]) await owner.api('/import', { records });
    expect(await owner.texts('history=true')).toEqual([]);
    await owner.save('Use pnpm.');
    await owner.api('/import', { records: newer });
    expect(await owner.texts()).toEqual(['Use pnpm.']);
  });

  test("the local server's backups lose the text", async () => {
    const folder = join(sheaf.home, 'backups');
    const backups = () =>
      readdirSync(folder)
        .map((name) => gunzipSync(readFileSync(join(folder, name))))
        .join();
    await ben.talk('s', 'The vault word is pomegranate.');
    await ben.api('/documents', { name: 'vault.md', text: 'Say pomegranate.' });
    await ben.api('/documents', { name: 'safe.md', text: 'The safe opens to tamarind.' });
    await ben.save('Prices are in cents.');
    await sheaf.stop();
    await sheaf.up();
    await ben.api('/documents', { name: 'vault.md', text: 'Ask Ben.' });
    expect(backups()).toContain('tamarind');
    await ben.run('doc', 'remove', 'safe.md');
    expect(backups()).not.toContain('tamarind');
    expect(backups()).toContain('Say pomegranate');
    await ben.forget({ match: 'pomegranate' });
    expect(backups()).not.toContain('pomegranate');
    await sheaf.text(['import', join(folder, readdirSync(folder)[0])]);
    expect(await ben.texts('history=true')).toEqual(['Ask Ben.', 'Prices are in cents.']);
  });

  test("a document outlasts the teammate whose clone sent its file's next text", async () => {
    await ana.api('/documents', { name: 'fees.md', text: 'Fees are due in May.', fileHash: 'one' });
    await ben.api('/documents', { name: 'fees.md', text: 'Fees are due in June.', fileHash: 'two' });
    await ana.forget({ author: 'ben' });
    expect(await ana.texts()).toEqual(['Fees are due in June.']);
  });

  test('turns that were only just acknowledged are reached', async () => {
    await ben.api('/transcripts?wait=false', JSON.stringify({ role: 'user', content: REMARK }));
    expect(await ben.forget({ match: 'leaving' })).toMatchObject({ count: 1 });
  });
});
