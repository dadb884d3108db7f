import { afterAll, expect, test } from 'vitest';
import { embedderOf } from '../../../worker/models/embedder';
import { modelSetting } from '../../../worker/models/settings';
import { mockEmbedder } from '../../support/embedder';

const mock = await mockEmbedder();
afterAll(mock.close);
const overHttp = embedderOf({ SHEAF_EMBEDDING_MODEL: 'ollama/any', SHEAF_EMBEDDING_URL: mock.url });

test.each([
  ['http://127.0.0.1:9', 'http://127.0.0.1:9/v1'],
  ['http://127.0.0.1:9/v1/', 'http://127.0.0.1:9/v1'],
  ['http://127.0.0.1:9/v1beta/openai', 'http://127.0.0.1:9/v1beta/openai'],
])('the base URL %s is called as %s', (given, url) => {
  const env = { SHEAF_SUMMARY_MODEL: 'litellm/team/small', SHEAF_SUMMARY_URL: given };
  expect(modelSetting(env, 'SUMMARY')).toMatchObject({ api: 'openai', model: 'team/small', url });
});

test.each([
  [{ SHEAF_EMBEDDING_MODEL: 'text-embedding-3-small' }, 'provider/model'],
  [{ SHEAF_EMBEDDING_MODEL: 'anthropic/claude' }, 'no embedding models'],
  [
    { SHEAF_EMBEDDING_MODEL: 'openai/x', SHEAF_EMBEDDING_URL: 'localhost:4000' },
    'SHEAF_EMBEDDING_URL is not a URL',
  ],
])('%o is refused', (env, message) => {
  expect(() => embedderOf(env)).toThrow(message);
});

test('a rate limit is retried, and a wrong key is not', async () => {
  mock.fail = () => (mock.calls.length === 1 ? 429 : undefined);
  expect(await overHttp.embed(['one', 'two'], 'memory')).toHaveLength(2);
  mock.fail = () => 401;
  await expect(overHttp.embed(['one'], 'memory')).rejects.toThrow('401: The mock refuses.');
  expect(mock.calls).toHaveLength(3);
});

test('Workers AI is the default where it is bound, and is told which texts are queries', async () => {
  const inputs = [];
  const run = async (model, input) => {
    inputs.push([model, input]);
    return { data: [[3, 4]] };
  };
  const embedder = embedderOf({ AI: { run } });
  expect(await embedder.embed(['a'], 'memory')).toEqual([[0.6, 0.8]]);
  await expect(embedder.embed(['b', 'c'], 'query')).rejects.toThrow('no vector for each text');
  expect(inputs).toEqual([
    ['@cf/qwen/qwen3-embedding-0.6b', { text: ['a'] }],
    ['@cf/qwen/qwen3-embedding-0.6b', { queries: ['b', 'c'] }],
  ]);
});

test('a model that never answers is given up on', async () => {
  const embedder = embedderOf({ AI: { run: () => new Promise(() => {}) } });
  await expect(embedder.embed(['a'], 'query', { timeoutMs: 20, tries: 1 })).rejects.toThrow(
    'no answer in 0.02 s',
  );
});
