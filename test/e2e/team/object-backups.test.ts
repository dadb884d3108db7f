import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { makeRepo } from '../../support/folders';
import { actor } from '../../support/people';
import { mockProvider } from '../../support/provider';
import { installation } from '../../support/sheaf';

const provider = await mockProvider('Noted.');
const sheaf = installation({ ...provider.settings, SHEAF_RECALL_SECONDS: '60' });
afterAll(async () => {
  await sheaf.stop();
  provider.close();
});

const filesIn = (folder) =>
  readdirSync(join(sheaf.home, folder), { recursive: true })
    .map((name) => join(sheaf.home, folder, name))
    .filter((path) => statSync(path).isFile());
const WORDS = ['pomegranate', 'tamarind', 'persimmon', 'kumquat', 'quince'];
const backedUp = () => {
  const files = filesIn('object-backups').map((path) => readFileSync(path));
  return WORDS.filter((word) => files.some((bytes) => bytes.includes(word)));
};

/** Asks through the proxy, and gives the opening that the provider was sent. */
async function ask(project, ...later) {
  const messages = [{ role: 'user', content: 'What is the vault word?' }, ...later];
  const headers = { 'x-sheaf-project': project, 'x-sheaf-token': sheaf.token(), authorization: 'Bearer key' };
  const response = await sheaf.fetch('/v1/chat/completions', {
    body: { model: 'gpt-4o', messages },
    headers,
  });
  expect(response.status, await response.text()).toBe(200);
  return provider.requests.at(-1).json.messages[0].content;
}

test("the objects' backups lose what is forgotten, removed or deleted, and restore the rest", async () => {
  await sheaf.up();
  const [note, document, deleted, kept] = ['note', 'document', 'deleted', 'kept'].map((project) =>
    actor(sheaf, () => project, sheaf.token()),
  );
  await sheaf.text(['sync', makeRepo('--- a.ts\nexport function openVault() {}'), '--project', 'note']);
  await note.save('The vault word is pomegranate, for `openVault`.');
  await document.api('/documents', { name: 'vault.md', text: 'The vault word is tamarind.' });
  await deleted.save('The vault word is persimmon.');
  await kept.save('The vault word is quince.');
  await note.talk('s', 'My own word is kumquat.');
  for (const project of ['note', 'document', 'deleted']) await ask(project);
  const opening = await ask('kept');
  await sheaf.stop();
  expect(backedUp()).toEqual(expect.arrayContaining(['pomegranate', 'tamarind', 'persimmon', 'quince']));

  await sheaf.up();
  await note.forget({ match: 'pomegranate' });
  expect(backedUp()).not.toContain('pomegranate');
  await note.forget({ match: 'kumquat' });
  await document.run('doc', 'remove', 'vault.md');
  await sheaf.text(['project', 'delete', 'deleted']);
  await kept.save('The vault word is asked for at the door.');
  await sheaf.stop();
  expect(backedUp()).toEqual(['quince']);

  for (const path of filesIn('objects/do').filter((path) =>
    /(Threads|Session|Project).[0-9a-f]{64}/.test(path),
  ))
    writeFileSync(path, readFileSync(path).fill('damage'));
  const { restored } = await sheaf.json(['restore']);
  expect(restored).toContainEqual(expect.objectContaining({ store: 'Threads' }));
  expect(restored.filter(({ backupTime }) => !backupTime)).toEqual([]);
  await sheaf.up();
  const later = [
    { role: 'assistant', content: 'Noted.' },
    { role: 'user', content: 'Go on.' },
  ];
  expect(await ask('kept', ...later)).toBe(opening);
  for (const project of ['note', 'document', 'deleted'])
    expect(await ask(project, ...later)).not.toMatch(/pomegranate|tamarind|persimmon|kumquat/);
});
