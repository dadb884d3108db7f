import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as zlib from 'node:zlib';
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { describe, expect, test } from 'vitest';
import { FORMATS, PATHS } from '../support/dialogue';
import { NOTE, proxyRig, QUESTION } from './support';

const rig = proxyRig();
const KEY = 'sk-provider-key-0123456789abcdefghij';
const streaming = { body: { stream: true } };

async function readWithSdk(format, { options, messages }) {
  const settings = { apiKey: KEY, defaultHeaders: options.headers };
  const openai = new OpenAI({ ...settings, baseURL: `${options.url}/v1` });
  const body = { model: 'mock', max_tokens: 9, stream: true };
  const streams = {
    anthropic: () =>
      new Anthropic({ ...settings, baseURL: options.url }).messages.create({ ...body, messages }),
    chat: () => openai.chat.completions.create({ ...body, messages }),
    responses: () => openai.responses.create({ ...body, input: messages }),
  };
  const events = [];
  for await (const event of await streams[format]()) events.push(event);
  return events;
}

describe.each(FORMATS)('%s', (format) => {
  test.each([false, true])("the response is the provider's, byte for byte (stream: %s)", async (stream) => {
    const unknown = 'event: novelty\r\ndata: {"type":"novelty","n":9007199254740993}\r\n\r\n: a comment\n\n';
    rig.provider.script = {
      text: 'Done.',
      thinking: 'Hm.',
      toolCalls: [{ name: 'ls', input: { path: '.' } }],
      headers: { 'request-id': 'r1' },
      chunks: (events) => (stream ? [events[0], unknown, ...events.slice(1)] : [' ', ...events]),
    };
    const { text, upstream, response } = await rig
      .dialogue(format, { body: { stream } })
      .add('Hello.')
      .send();
    expect(text).toBe(stream ? upstream.answer.replace('\n\n', `\n\n${unknown}`) : ` ${upstream.answer}`);
    expect(response.headers.get('request-id')).toBe('r1');
    await expect.poll(rig.passages, { timeout: 30_000 }).toEqual(['Done.', 'Hello.']);
  });

  test('unknown fields, blocks and headers arrive unchanged, and Sheaf’s own headers do not arrive', async () => {
    await rig.remember(NOTE);
    const [field, type] = format === 'responses' ? ['input', 'input_text'] : ['messages', 'text'];
    const head = `{ "seed" : 9007199254740993, "r":1.50, "é\\u00e9":[], "${field}": [ {"role":"user", "new":1e400, "content": [ {"type":"hologram","data":"AAAA"}, `;
    const words = `{"type":"${type}","text":"${QUESTION}"} `;
    const headers = {
      'anthropic-beta': 'new-2031',
      authorization: `Bearer ${KEY}`,
      'x-sheaf-cwd': '/somewhere',
    };
    const { upstream } = await rig.dialogue(format, { headers }).send(`${head}${words}] } ] }\n`);
    expect(upstream.body).toContain(NOTE);
    expect(
      upstream.body.replace(/,?\{"type":"\w+","text":"<sheaf-memory.*?"\},?(?=[{\]])/, (added) =>
        added.endsWith(',') && added.startsWith(',') ? ',' : '',
      ),
    ).toBe(`${head}${words}] } ] }\n`);
    expect(upstream.headers).toMatchObject({ 'anthropic-beta': 'new-2031', authorization: `Bearer ${KEY}` });
    expect(JSON.stringify(upstream.headers)).not.toMatch(/x-sheaf|sheaf_/);
  });

  test('large images arrive whole beside an insertion', async () => {
    await rig.remember(NOTE);
    const imageOf = (data) =>
      ({
        anthropic: { type: 'image', source: { type: 'base64', media_type: 'image/png', data } },
        chat: { type: 'image_url', image_url: { url: `data:image/png;base64,${data}` } },
        responses: { type: 'input_image', image_url: `data:image/png;base64,${data}` },
      })[format];
    const images = ['QUJD', 'REVG'].map((digits) => imageOf(digits.repeat(50_000)));
    const words = { type: format === 'responses' ? 'input_text' : 'text', text: QUESTION };
    const { upstream, forwarded } = await rig.dialogue(format).say([...images, words]);
    expect(upstream.body).toContain(NOTE);
    expect(forwarded[0].content.slice(0, 2)).toEqual(images);
    expect(upstream.headers['content-type']).toBe('application/json');
  });

  test('a character that is split over two chunks is stored whole', async () => {
    rig.provider.script = {
      text: 'Zürich 🏔',
      async *chunks(events) {
        const bytes = Buffer.from(events.join(''));
        const middle = bytes.lastIndexOf('🏔') + 2;
        yield bytes.subarray(0, middle);
        await sleep(30);
        yield bytes.subarray(middle);
      },
    };
    const { text, upstream } = await rig.dialogue(format, streaming).add('Where?').send();
    expect(text).toBe(upstream.answer);
    await expect.poll(rig.passages, { timeout: 30_000 }).toEqual(['Where?', 'Zürich 🏔']);
  });

  test("the provider's refusals and drops reach the client, and no half answer is stored", async () => {
    const chat = rig.dialogue(format, streaming).add('Never answered.');
    for (const status of [400, 429, 529]) {
      rig.provider.script = { error: { status }, headers: { 'retry-after': '7' } };
      const { response, text, upstream } = await chat.send();
      expect([response.status, response.headers.get('retry-after'), text]).toEqual([
        status,
        '7',
        upstream.answer,
      ]);
    }
    const half = (events) => events.slice(0, -2);
    rig.provider.script = { text: 'Half of an answer that goes on', chunks: half, drop: true };
    await expect(readWithSdk(format, chat)).rejects.toThrow('dropped before the answer was complete');
    rig.provider.script = { text: 'Half of an answer that goes on', chunks: half };
    await chat.send();

    rig.provider.script = 'Whole.';
    await rig.dialogue(format).say('Answered.');
    await expect.poll(rig.passages, { timeout: 30_000 }).toEqual(['Answered.', 'Whole.']);
  });

  test.each(['text/event-stream', 'application/json'])(
    'a stream typed %s is not held back, and hanging up cancels it',
    async (type) => {
      rig.provider.script = {
        text: 'Endless.',
        headers: { 'content-type': type },
        async *chunks([first]) {
          for (let chunk = first; ; chunk = ': still here\n\n') {
            yield chunk;
            await sleep(20);
          }
        },
      };
      const hangUp = new AbortController();
      const chat = rig
        .dialogue(format, { ...streaming, headers: { 'accept-encoding': 'gzip, br' } })
        .add('Go.');
      const response = await chat.post(undefined, { signal: hangUp.signal });
      expect(Buffer.from((await response.body.getReader().read()).value).toString()).toContain('data: ');
      hangUp.abort();
      await expect.poll(() => rig.provider.requests.at(-1).cancelled, { timeout: 30_000 }).toBe(true);
      await expect.poll(async () => (await rig.api('/ledger')).proxy.requests, { timeout: 30_000 }).toBe(1);
    },
  );

  test('a whole answer is stored though its stream never ends', async () => {
    rig.provider.script = {
      text: 'Complete.',
      async *chunks(events) {
        yield events.join('');
        await new Promise(() => {});
      },
    };
    const response = await rig.dialogue(format, streaming).add('Finish.').post();
    await expect.poll(rig.passages, { timeout: 30_000 }).toEqual(['Complete.', 'Finish.']);
    await response.body.cancel();
  });

  test('a client that hangs up after the last event still has its turn stored', async () => {
    rig.provider.script = {
      text: 'Complete.',
      async *chunks(events) {
        for (let chunk = events.join(''); ; chunk = ': idle\n\n') {
          yield chunk;
          await sleep(20);
        }
      },
    };
    const response = await rig.dialogue(format, streaming).add('Finish.').post();
    let text = '';
    for await (const chunk of response.body) {
      text += Buffer.from(chunk);
      if (text.includes(': idle')) break;
    }
    await expect.poll(rig.passages, { timeout: 30_000 }).toEqual(['Complete.', 'Finish.']);
  });

  test("a missing token, another's project, a subscription and an unknown mode are refused", async () => {
    const { token } = await (
      await rig.sheaf.fetch('/api/tokens', { body: { person: 'bob', projects: ['bobs'] } })
    ).json();
    const before = rig.provider.requests.length;
    const statusWith = async (headers) => (await rig.dialogue(format, { headers }).add('Hi.').post()).status;
    expect(await statusWith({ 'x-sheaf-token': '' })).toBe(401);
    expect(await statusWith({ 'x-sheaf-token': token })).toBe(403);
    expect(await statusWith({ authorization: 'Bearer sk-ant-oat01-made-up' })).toBe(403);
    expect(await statusWith({ 'chatgpt-account-id': 'made-up' })).toBe(403);
    expect(await statusWith({ 'x-sheaf-mode': 'turbo' })).toBe(400);
    expect(rig.provider.requests).toHaveLength(before);
  });

  test("JSON that Sheaf can't read is the provider's to refuse", async () => {
    rig.provider.script = 'Read anyway.';
    for (const body of ['[]', '{}', '{"messages":[],"input":[]}', '\uFEFF{}']) {
      const response = await rig.dialogue(format).post(body);
      expect([response.status, rig.provider.requests.at(-1).body]).toEqual([200, body.replace('\uFEFF', '')]);
    }
  });

  test('a proxy-only token works in the path, and goes no further', async () => {
    await rig.remember(NOTE);
    const terms = { self: true, role: 'proxy', projects: [rig.project] };
    const { token } = await (await rig.sheaf.fetch('/api/tokens', { body: terms })).json();
    const chat = rig.dialogue(format, { url: `${rig.sheaf.url}/k/${token}` });
    chat.options.headers = {};
    const { upstream } = await chat.say(QUESTION);
    expect(upstream.body).toContain(NOTE);
    expect(upstream.path).toBe(PATHS[format]);
  });

  test.each(['', '/k/any'])('a base URL "%s" with /v1 twice or never is told its fix', async (base) => {
    const post = async (path) => (await rig.sheaf.fetch(base + path, { body: {} })).text();
    expect(await post(`/v1${PATHS[format]}`)).toContain('Take /v1 off the end of the base URL');
    expect(await post(PATHS[format].replace('/v1', ''))).toContain('Add /v1 to the end of the base URL');
  });
});

test('TokenSense headers are read, and answered in their own spelling', async () => {
  await rig.remember(NOTE);
  const chat = rig.dialogue('chat');
  chat.options.headers = {
    'x-sheaf-token': rig.sheaf.token(),
    'x-tokensense-project': rig.project,
    'x-tokensense-session': 's1',
  };
  const { response, upstream } = await chat.say(QUESTION);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'x-tokensense-project': rig.project,
    'x-tokensense-session': 's1',
    'x-tokensense-retrieved': '1',
  });
  expect(JSON.stringify(upstream.headers)).not.toContain('tokensense');
});

const COMPRESSORS = { gzip: zlib.gzipSync, ...(zlib.zstdCompressSync && { zstd: zlib.zstdCompressSync }) };

test.each(Object.keys(COMPRESSORS))(
  'a %s body is read, up to the limit once decompressed',
  async (encoding) => {
    await rig.remember(NOTE);
    const chat = rig.dialogue('responses', { headers: { 'content-encoding': encoding } }).add(QUESTION);
    const { upstream } = await chat.send(COMPRESSORS[encoding](chat.bodyText()));
    expect(upstream.body).toContain(NOTE);
    expect(upstream.headers['content-encoding']).toBeUndefined();
    expect((await chat.post(COMPRESSORS[encoding](Buffer.alloc(33 << 20)))).status).toBe(413);
    expect((await chat.post('not compressed')).status).toBe(400);
  },
);

test('a response that the provider compresses anyway arrives readable', async () => {
  rig.provider.script = {
    text: 'Packed.',
    headers: { 'content-encoding': 'gzip' },
    chunks: ([body]) => [zlib.gzipSync(body)],
  };
  const { text, upstream } = await rig.dialogue('chat').add('Pack.').send();
  expect(text).toBe(upstream.answer);
});

test("other paths pass through, and Sheaf's token is never taken for the provider's key", async () => {
  const headers = { 'x-sheaf-token': rig.sheaf.token() };
  expect((await rig.sheaf.fetch('/v1/models?limit=5', { headers })).status).toBe(200);
  expect(rig.provider.requests.at(-1)).toMatchObject({ method: 'GET', path: '/v1/models?limit=5' });
  expect(rig.provider.requests.at(-1).headers.authorization).toBeUndefined();
  await rig.sheaf.fetch('/v1/embeddings', { headers, body: '{"input":"x"}' });
  expect(rig.provider.requests.at(-1)).toMatchObject({
    body: '{"input":"x"}',
    headers: { 'content-length': '13' },
  });
});

test("Codex's WebSocket gets 426", async () => {
  const headers = {
    'x-sheaf-token': rig.sheaf.token(),
    connection: 'upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': '13',
    'sec-websocket-key': Buffer.alloc(16).toString('base64'),
  };
  const [response] = await once(request(`${rig.sheaf.url}/v1/responses`, { headers }).end(), 'response');
  expect(response.resume().statusCode).toBe(426);
});

test('streams that run at once are not mixed', async () => {
  rig.provider.script = ({ prompt }) => ({
    text: `Echo of ${prompt.match(/number \d+/)}`,
    chunks: (events) => events,
  });
  const chats = Array.from({ length: 30 }, (_, at) =>
    rig.dialogue(FORMATS[at % 3], streaming).add(`number ${at}`),
  );
  for (const { text, upstream } of await Promise.all(chats.map((chat) => chat.send())))
    expect(text).toBe(upstream.answer);
});

test("the provider's key is in none of the server's files", async () => {
  await rig.dialogue('anthropic', { headers: { 'x-api-key': KEY } }).say('A phrase to look for.');
  await expect.poll(rig.passages, { timeout: 30_000 }).toHaveLength(2);
  // The file's last test: a running server makes and removes files while they are read.
  await rig.sheaf.stop();
  const files = readdirSync(rig.sheaf.home, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const holding = (text) =>
    files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes(text));
  expect(holding('A phrase to look for.')).not.toEqual([]);
  expect(holding(KEY)).toEqual([]);
});
