import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { mockProvider } from '../support/provider';
import { installation, ROOT } from '../support/sheaf';
import { PROJECT, perform, SETTINGS, shapeOf, shopRepo } from './calls';
import { publicNames } from './surface';

const FIXTURES = join(ROOT, 'test/releases/fixtures');

// A failure here is a broken promise. Mend the product: a recording is never changed.
describe.each(readdirSync(FIXTURES))('after release %s', (version) => {
  const record = JSON.parse(readFileSync(join(FIXTURES, version, 'record.json'), 'utf8'));
  const repo = shopRepo();
  let provider;
  let sheaf;

  beforeAll(async () => {
    provider = await mockProvider(record.calls.at(-1).holds);
    sheaf = installation({ ...SETTINGS, ...provider.settings });
    execFileSync('tar', ['-xzf', join(FIXTURES, version, 'home.tar.gz'), '-C', sheaf.home]);
    await sheaf.up(repo);
  });
  afterAll(async () => {
    await sheaf.stop();
    provider.close();
  });

  test('its data folder opens with every memory', async () => {
    const { body } = await perform(sheaf, repo, { path: `/api/projects/${PROJECT}/memories?history=true` });
    expect(body.memories).toEqual(
      expect.arrayContaining(record.memories.map((memory) => expect.objectContaining(memory))),
    );
  });

  test('its calls get answers with the same facts and fields', async () => {
    for (const { call, holds, shape } of record.calls) {
      const answer = await perform(sheaf, repo, call);
      expect(JSON.stringify(answer), JSON.stringify(call)).toContain(holds);
      expect(shapeOf(answer), JSON.stringify(call)).toEqual(expect.arrayContaining(shape));
    }
  });

  test("its proxy's insertion is replayed", async () => {
    await perform(sheaf, repo, record.calls.at(-1).call);
    expect(JSON.stringify(record.forwardedOpening)).toContain('sheaf-memory');
    expect(provider.requests.at(-1).json.messages[0]).toEqual(record.forwardedOpening);
  });

  test('an end user goes on with a thread only from before end users counted, and gets no passage of the release', async () => {
    const { call } = record.calls.at(-1);
    await perform(sheaf, repo, { ...call, body: { ...call.body, user: 'ann' } });
    expect(provider.requests.at(-1).json.messages[0]).toEqual(
      version === '0.1.0' ? record.forwardedOpening : call.body.messages[0],
    );
    const listing = { path: `/api/projects/${PROJECT}/memories`, headers: { 'x-sheaf-user': 'bo' } };
    const { memories } = (await perform(sheaf, repo, listing)).body;
    expect(new Set(memories.map(({ kind }) => kind))).toEqual(new Set(['note', 'document']));
  });

  test('its summaries are private where passages are, and its backup loses what is forgotten', async () => {
    await sheaf.text(['project', 'settings', '--no-share-passages'], { cwd: repo });
    const { token } = await sheaf.json(['token', 'create', 'ben']);
    const path = `/api/projects/${PROJECT}/memories?kind=summary`;
    expect((await perform(sheaf, repo, { path })).body.memories).not.toEqual([]);
    expect(
      (await perform(sheaf, repo, { path, headers: { authorization: `Bearer ${token}` } })).body.memories,
    ).toEqual([]);
    const folder = join(sheaf.home, 'backups');
    const backups = () =>
      readdirSync(folder)
        .map((name) => gunzipSync(readFileSync(join(folder, name))))
        .join();
    // Stopping makes a backup, which has what the end user was told too. Only --everyone reaches that.
    await sheaf.stop();
    await sheaf.up(repo);
    expect(backups()).toContain('whole euros');
    await sheaf.text(['memory', 'forget', '--match', 'floats lose money'], { cwd: repo });
    const left = backups().match(/^.*(whole euros|floats lose money).*$/gm);
    expect(new Set(left.map((line) => JSON.parse(line).endUser))).toEqual(new Set(['ann']));
    await sheaf.text(['memory', 'forget', '--match', 'floats lose money', '--everyone'], { cwd: repo });
    expect(backups()).not.toMatch(/whole euros|floats lose money/);
  });

  test('every command, flag, route, argument, setting and method is still there', async () => {
    const names = new Set(await publicNames(sheaf));
    expect(record.names.filter((name) => !names.has(name))).toEqual([]);
  });
});
