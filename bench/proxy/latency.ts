import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Miniflare } from 'miniflare';
import { configText, type Value } from '../../cli/local/workerd/config';
import { launchWorkerd, type Workerd } from '../../cli/local/workerd/process';
import { type Dialogue, FORMATS } from '../../test/support/dialogue';
import { scratchFolder } from '../../test/support/folders';
import { type Benchmark, median, printTable } from '../benchmark';
import { dialogueOf, type Rig, withRig } from './rig';

const HISTORY_BYTES = 400 * 1024;
const HISTORY_TURNS = 100;
const WARM_UP = 10;
const ROUNDS = 40;
const STREAMS = 200;

const TOOL_RESULT = 'Sheaf, a tool result';

const BARE_WORKER = `export default {
  fetch: (request, env) => fetch(env.UPSTREAM + new URL(request.url).pathname, request),
}`;

/** In workerd alone, as Sheaf runs. Miniflare, in which 0.1.0 ran, puts a Worker before it and another behind. */
function launchBare(upstream: string): Promise<Workerd> {
  const worker = {
    modules: [{ name: 'index.js', esModule: BARE_WORKER }],
    compatibilityDate: '2026-04-26',
    bindings: [{ name: 'UPSTREAM', text: upstream }],
  };
  const config = join(scratchFolder(), 'workerd.capnp');
  const services: Value[] = [
    { name: 'bare', worker },
    { name: 'internet', network: { allow: ['local'] } },
  ];
  writeFileSync(config, configText('bare', services));
  return launchWorkerd({ config, host: '127.0.0.1', port: 0 });
}

/** A word that no other number gives, and that no stemmer joins to another. */
const wordOf = (number: number): string =>
  `zq${[...String(number)].map((digit) => 'bcdfghjkmp'[Number(digit)]).join('')}`;

function withHistory(chat: Dialogue): Dialogue {
  const sentence = 'The handler reads "its" input, checks each field, and returns.\n';
  const answer = sentence.repeat(Math.ceil(HISTORY_BYTES / HISTORY_TURNS / sentence.length));
  for (let turn = 0; turn < HISTORY_TURNS; turn++)
    chat.add(`Step ${turn}.`).messages.push({ role: 'assistant', content: answer });
  return chat;
}

/** Sends the history, and returns the milliseconds to the first byte of its answer. */
async function firstByte(chat: Dialogue, expected: number | undefined): Promise<number> {
  const body = Buffer.from(chat.bodyText());
  const start = performance.now();
  const response = await chat.post(body);
  let elapsed = 0;
  for await (const _ of response.body ?? []) elapsed ||= performance.now() - start;
  const retrieved = Number(response.headers.get('x-sheaf-retrieved'));
  if (!response.ok || (expected !== undefined && Math.sign(retrieved) !== expected)) {
    throw new Error(
      `Request ${chat.messages.length} of ${chat.options.headers?.['x-sheaf-project']} got status ${response.status} and ${retrieved} memories.`,
    );
  }
  chat.messages.push({ role: 'assistant', content: 'Understood.' });
  // What a turn leaves to be done afterwards is not the next one's time: a user has an answer to read first.
  await new Promise((resolve) => setTimeout(resolve, 60));
  return elapsed;
}

async function timeFirstBytes(rig: Rig, bareUrl: string, directUrl: string): Promise<void> {
  const chatIn = (project: string | undefined, url?: string): Dialogue => {
    const chat = dialogueOf(rig, 'anthropic', project, { body: { stream: true } });
    chat.options.url = url ?? chat.options.url;
    return withHistory(chat);
  };
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    await rig.sheaf.tool('known', 'save_context', { text: `The ${wordOf(round)} is on shelf ${round}.` });
  }
  const cases: [name: string, chat: Dialogue, retrieves?: number][] = [
    ['Bare pass-through Worker in miniflare', chatIn(undefined, bareUrl)],
    ['The same in workerd alone', chatIn(undefined, directUrl)],
    [TOOL_RESULT, chatIn('tools'), 0],
    ['Sheaf, a new turn with nothing to retrieve', chatIn('unknown'), 0],
    ['Sheaf, a new turn with retrieval', chatIn('known'), 1],
  ];
  const times = cases.map((): number[] => []);
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    for (const [index, [name, chat, retrieves]] of cases.entries()) {
      if (name === TOOL_RESULT) chat.addResults([[`call_${round}`, 'Done.']]);
      else chat.add(`Where is the ${wordOf(round)}?`);
      times[index]?.push(await firstByte(chat, retrieves));
      rig.provider.requests.length = 0;
    }
  }
  const medians = times.map((each) => median(each.slice(WARM_UP)));
  printTable(
    ['400 KB history', 'First byte, median ms', 'Ratio'],
    medians.map((time, index) => [
      cases[index]?.[0] ?? '',
      time.toFixed(1),
      (time / (medians[0] ?? 1)).toFixed(2),
    ]),
  );
}

/** Every stream is held open until all have begun. */
async function runStreams(rig: Rig): Promise<void> {
  let begun = 0;
  let release = (): void => {};
  const allBegun = new Promise<void>((resolve) => {
    release = resolve;
  });
  rig.provider.script = ({ prompt }) => ({
    text: `Réponse 🌾 ${/zq\w+/.exec(prompt)} `.repeat(20),
    async *chunks([first = '', ...rest]) {
      yield first;
      if (++begun === STREAMS) release();
      await allBegun;
      yield* rest;
    },
  });
  const chats = Array.from({ length: STREAMS }, (_, index) =>
    dialogueOf(rig, FORMATS[index % FORMATS.length] ?? 'chat', 'crowd', { body: { stream: true } }).add(
      wordOf(index),
    ),
  );
  const answers = await Promise.all(chats.map((chat) => chat.send().catch(release)));
  const whole = answers.filter((sent) => sent?.response.ok && sent.text === sent.upstream.answer);
  const countStored = async (): Promise<number> => {
    const response = await rig.sheaf.fetch('/api/projects/crowd/memories?kind=passage&limit=1000');
    return ((await response.json()) as { memories: unknown[] }).memories.length / 2;
  };
  const deadline = Date.now() + 60_000;
  while ((await countStored()) < STREAMS && Date.now() < deadline)
    await new Promise((resolve) => setTimeout(resolve, 500));
  printTable(
    ['Streams open at once', 'Byte for byte', 'Turns stored'],
    [[begun, whole.length, await countStored()]],
  );
}

export const proxyLatency: Benchmark = {
  name: 'proxy-latency',
  summary: `Time to first byte beside a bare Worker in the same runtime, by turns. Then ${STREAMS} streams at once.`,
  run: () =>
    withRig({ SHEAF_RECALL_SECONDS: '60' }, async (rig) => {
      const bindings = { UPSTREAM: rig.provider.url };
      const bare = new Miniflare({
        modules: true,
        script: BARE_WORKER,
        port: 0,
        cf: false,
        compatibilityDate: '2026-04-26',
        bindings,
      });
      const direct = await launchBare(rig.provider.url);
      await timeFirstBytes(rig, (await bare.ready).origin, `http://127.0.0.1:${direct.port}`).finally(() =>
        Promise.all([bare.dispose(), direct.kill()]),
      );
      await runStreams(rig);
    }),
};
