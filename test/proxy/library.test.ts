import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { Miniflare } from 'miniflare';
import { ProviderError, Sheaf, SheafError } from 'sheaf';
import { beforeAll, expect, test } from 'vitest';
import { TOOLS } from '../../worker/tools';
import { makeRepo } from '../support/folders';
import { runProgram } from '../support/programs';
import { ROOT } from '../support/sheaf';
import { filler, NOTE, proxyRig, QUESTION } from './support';

const rig = proxyRig();
const PROVIDERS = { anthropic: 'anthropic', openai: 'chat', 'openai-responses': 'responses' };
const EXAMPLES = [...readFileSync(join(ROOT, 'docs/library.md'), 'utf8').matchAll(/```js\n(.*?)```/gs)].map(
  ([, code]) => code,
);

const client = (provider) =>
  new Sheaf({ provider, apiKey: 'made-up', url: rig.sheaf.url, token: rig.sheaf.token() });

/** An app that has the package installed. */
let app;
beforeAll(() => {
  app = makeRepo(`
    --- .gitignore
    node_modules
    --- package.json
    { "type": "module" }
    --- api-spec.md
    Cursors expire after eleven minutes.
    --- cart.ts
    export function total() { return 42 }
    export function checkout() { return total() }
  `);
  mkdirSync(join(app, 'node_modules'));
  symlinkSync(ROOT, join(app, 'node_modules/sheaf'));
});

async function node(...args) {
  const env = { ...rig.sheaf.env, ANTHROPIC_API_KEY: 'made-up' };
  const { status, stdout, stderr } = await runProgram(process.execPath, args, { cwd: app, env });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

function runExample(index) {
  writeFileSync(join(app, 'example.js'), EXAMPLES[index]);
  return node('example.js');
}

test('the docs have the three examples that are run here', () => {
  expect(EXAMPLES).toHaveLength(3);
});

test('the example that chats finds the local server, and sends its document', async () => {
  rig.provider.script = ({ json }) => (json.stream ? 'Then it is refused.' : 'After eleven minutes.');
  expect(await runExample(0)).toMatch(
    /After eleven minutes.\nThen it is refused.Project dashboard.*2 requests/s,
  );
  expect(rig.provider.requests.at(-1)).toMatchObject({
    body: expect.stringContaining('Cursors expire'),
    headers: { 'x-api-key': 'made-up' },
  });
});

test('the example with tools syncs and watches a folder', async () => {
  expect(await runExample(1)).toMatch(/floats drift.*\d files.*checkout.*return 42/s);
});

test('the example for Workers runs in workerd, with no Node in it', async () => {
  const stdin = { contents: EXAMPLES[2], resolveDir: app };
  const { outputFiles } = await build({
    stdin,
    bundle: true,
    write: false,
    format: 'esm',
    conditions: ['workerd'],
  });
  const bindings = { OPENAI_API_KEY: 'made-up', SHEAF_URL: rig.sheaf.url, SHEAF_TOKEN: rig.sheaf.token() };
  const worker = new Miniflare({
    modules: true,
    script: outputFiles[0].text,
    port: 0,
    cf: false,
    compatibilityDate: '2026-04-26',
    bindings,
  });
  rig.provider.script = 'From a Worker.';
  const body = JSON.stringify({ session: 's1', messages: [{ role: 'user', content: 'Hi.' }] });
  try {
    expect(await (await fetch(await worker.ready, { method: 'POST', body })).text()).toBe('From a Worker.');
  } finally {
    await worker.dispose();
  }
});

test("the published types stand alone, and know each tool's arguments and result", async () => {
  writeFileSync(
    join(app, 'typed.ts'),
    `import { Sheaf } from 'sheaf';
     import { Sheaf as InWorker } from 'sheaf/workers';
     const project = new Sheaf().project('typed');
     export const saved: number = (await project.stats()).data.proxy.savedTokens;
     await project.getProjectContext({ ids: ['123456789'] });
     // @ts-expect-error: there is no such relation.
     await project.graph({ relation: 'cousins', target: 'total' });
     // @ts-expect-error: a search needs its query.
     await project.search();
     // @ts-expect-error: a Worker has no folders.
     await new InWorker().project('typed').sync('.');`,
  );
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
  await node(join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags, 'typed.ts');
});

test('every tool is a method, and a session follows switching and ending', async () => {
  const project = client().project(rig.project);
  const methods = Object.keys(project).map((name) =>
    name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
  );
  expect(methods).toEqual(expect.arrayContaining(TOOLS.map(({ name }) => name)));
  const { session } = project;
  await project.switchProject({ project: 'elsewhere' });
  await project.endSession();
  expect(project.session).not.toBe(session);
  expect((await project.stats()).project).toBe('elsewhere');
});

test.each(Object.keys(PROVIDERS))(
  '%s: one conversation gives the same memory and ledger as through the proxy',
  async (provider) => {
    const model = 'claude-sonnet-4-5';
    const said = [QUESTION, ...Array.from({ length: 12 }, (_, turn) => `Turn ${turn}.`)];
    const outcomeOf = async (name, converse) => {
      rig.project = `${provider}-${name}`;
      await rig.remember(NOTE);
      let turn = 0;
      rig.bill(() => ({ text: filler(++turn, 250) }), { hasCache: false });
      await converse();
      await expect.poll(rig.passages, { timeout: 30_000 }).toHaveLength(said.length * 2);
      const { proxy, memory } = await rig.api('/ledger');
      return { passages: await rig.passages(), proxy, memory };
    };
    const viaLibrary = await outcomeOf('library', async () => {
      const project = client(provider).project(rig.project);
      const messages = [];
      for (const content of said) {
        messages.push({ role: 'user', content });
        messages.push(...(await project.chat({ model, messages })).messages);
      }
    });
    const viaProxy = await outcomeOf('proxy', async () => {
      const chat = rig.dialogue(PROVIDERS[provider], {
        headers: { 'x-sheaf-mode': 'window' },
        body: { model },
      });
      for (const content of said) await chat.say(content);
    });
    expect(viaLibrary).toEqual(viaProxy);
    expect(viaLibrary.proxy.requests).toBe(said.length);
  },
);

test.each(Object.keys(PROVIDERS))(
  '%s: a stream gives its text, and failures say whose they are',
  async (provider) => {
    const project = client(provider).project(rig.project);
    const request = { model: 'mock', messages: [{ role: 'user', content: 'Hi.' }] };
    const read = async () => {
      let text = '';
      for await (const piece of await project.stream(request)) text += piece;
      return text;
    };
    rig.provider.script = { text: 'A text that takes several deltas 🌾', thinking: 'Hm.' };
    expect(await read()).toBe('A text that takes several deltas 🌾');
    expect((await project.chat(request)).text).toBe('A text that takes several deltas 🌾');
    rig.provider.script = { text: 'Half.', chunks: (events) => events.slice(0, -2) };
    await expect(read()).rejects.toThrow(ProviderError);
    rig.provider.script = { error: { status: 429 } };
    await expect(project.chat(request)).rejects.toMatchObject({ name: 'ProviderError', status: 429 });
    const stranger = new Sheaf({ provider, url: rig.sheaf.url, token: 'wrong' }).project(rig.project);
    await expect(stranger.chat(request)).rejects.toThrow(SheafError);
  },
);
