import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { localEmbedder } from '../../../cli/local/embedder/service';
import { scratchFolder } from '../../support/folders';
import { installation } from '../../support/sheaf';
import { tinyModel } from '../../support/tiny-model';

const FILES = tinyModel([
  ['car', 'automobile'],
  ['doctor', 'physician'],
]);
const PATIENCE = { timeout: 60_000, interval: 200 };

/** Serves the tiny model under any name, and holds back the end of its weights until released. */
let release;
const released = new Promise((resolve) => {
  release = resolve;
});
const hub = createServer(async (request, response) => {
  const bytes = FILES[request.url.replace(/.*\/resolve\/\w+\//, '')];
  if (!bytes) return response.writeHead(404).end();
  response.writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, 1));
  if (request.url.endsWith('.onnx')) await released;
  response.end(bytes.subarray(1));
});
await once(hub.listen(0, '127.0.0.1'), 'listening');
const HF_ENDPOINT = `http://127.0.0.1:${hub.address().port}`;
const sheaf = installation({ SHEAF_EMBEDDING_MODEL: 'local/test/tiny', HF_ENDPOINT });

afterEach(() => vi.unstubAllEnvs());
afterAll(async () => {
  await sheaf.stop();
  hub.closeAllConnections();
  hub.close();
});

test('the model is fetched on first use, and until then search is by keyword and status says so', async () => {
  const ask = (task) => sheaf.tool('garage', 'get_project_context', { task });
  const status = () => sheaf.text(['status', '--project', 'garage']);
  await sheaf.up();
  await sheaf.tool('garage', 'save_context', { text: 'The car is blue.' });
  await expect.poll(status, PATIENCE).toMatch(/keyword only.*being downloaded\. 1 KB of 1 KB/);
  expect(await ask('blue car')).toContain('The car is blue.');
  expect(await ask('automobile')).not.toContain('blue');

  release();
  await expect.poll(() => ask('automobile'), PATIENCE).toContain('The car is blue.');
  expect(await ask('physician')).not.toContain('blue');
  expect(await status()).toContain('1 memory, searched by keyword and with local/test/tiny');
});

test('a download with the wrong checksum is not kept, and files put there by hand are used', async () => {
  const folder = scratchFolder();
  vi.stubEnv('SHEAF_MODELS', folder);
  vi.stubEnv('HF_ENDPOINT', HF_ENDPOINT);
  const model = 'Xenova/all-MiniLM-L6-v2';
  const embedder = localEmbedder(60_000);
  const embed = async () =>
    (await embedder.answer(JSON.stringify({ model, input: ['car'], purpose: 'query' }))).json;
  await expect
    .poll(async () => (await embed()).error.message, PATIENCE)
    .toMatch(/checksum is wrong.*copy its files to/);
  expect(readdirSync(join(folder, model))).toEqual([]);

  for (const [name, bytes] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, model, name)), { recursive: true });
    writeFileSync(join(folder, model, name), bytes);
  }
  expect(await embed()).toEqual({ data: [{ index: 0, embedding: [1, 0] }] });
  await embedder.close();
});
