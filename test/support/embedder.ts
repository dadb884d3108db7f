import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { termsOf } from '../../worker/core/terms';

/** Words that the mock takes for one another, so that a test can tell meaning from keyword. */
const SYNONYMS = new Map([
  ['automobil', 'car'],
  ['physician', 'doctor'],
]);

const directions = new Map<string, Int8Array>();

function directionOf(seed: string, dimensions: number): Int8Array {
  const known = directions.get(seed);
  if (known) return known;
  const direction = new Int8Array(createHash('shake128', { outputLength: dimensions }).update(seed).digest());
  directions.set(seed, direction);
  return direction;
}

/** The sum of a fixed random direction for each term. Each model has its own directions. */
export function mockVector(model: string, text: string, dimensions = 384): number[] {
  const vector = new Array(dimensions).fill(0);
  for (const term of new Set(termsOf(text))) {
    const direction = directionOf(`${model} ${SYNONYMS.get(term) ?? term}`, dimensions);
    for (let index = 0; index < dimensions; index += 1) vector[index] += direction[index];
  }
  return vector;
}

/** An OpenAI-compatible embeddings route on loopback. `fail` gives the status to fail a call with. */
export async function mockEmbedder() {
  const embedder = {
    url: '',
    calls: [] as { model: string; input: string[]; path?: string; authorization?: string }[],
    fail: (_input: string[]): number | undefined => undefined,
    omits: (_text: string): boolean => false,
    close: () => {
      server.closeAllConnections();
      server.close();
    },
  };
  const server = createServer(async (request, response) => {
    const { model, input } = (await json(request)) as { model: string; input: string[] };
    embedder.calls.push({ model, input, path: request.url, authorization: request.headers.authorization });
    const status = embedder.fail(input);
    const dimensions = model === 'wide' ? 1024 : 384;
    const data = input
      .map((text, index) => ({ index, embedding: mockVector(model, text, dimensions) }))
      .filter(({ index }) => !embedder.omits(input[index] ?? ''));
    response.writeHead(status ?? 200, { 'content-type': 'application/json' });
    response.end(
      JSON.stringify(status ? { error: { message: 'The mock refuses.' } } : { data: data.reverse() }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  embedder.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return embedder;
}
