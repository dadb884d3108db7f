import { ModelError } from '../../models/call';
import { type Embedder, embedderOf } from '../../models/embedder';
import type { Reach } from '../../platform/postgres';
import { storeVectors, type Unembedded, unembedded } from './vectors';

/** Each takes three subrequests, and the free plan allows an invocation 50. */
const BATCHES_PER_RUN = 8;

const isRefusal = (error: unknown): boolean =>
  error instanceof ModelError && [400, 413, 422].includes(error.status);

/** One text that the model refuses must not hold up the others, so a refused batch is halved. */
async function embedBatch(reach: Reach, embedder: Embedder, batch: Unembedded[]): Promise<void> {
  let vectors: number[][] = [];
  try {
    vectors = await embedder.embed(
      batch.map(({ text }) => text),
      'memory',
    );
  } catch (error) {
    if (!isRefusal(error)) throw error;
    // If it refuses a plain word too, the fault is not in these texts.
    await embedder.embed(['test'], 'memory');
    if (batch.length > 1) {
      const half = Math.ceil(batch.length / 2);
      await embedBatch(reach, embedder, batch.slice(0, half));
      return embedBatch(reach, embedder, batch.slice(half));
    }
  }
  const rows = batch.map(({ serial }, index) => ({ serial, vector: vectors[index] }));
  await storeVectors(reach, embedder.setting.name, rows);
}

/** Embeds some of what lacks a vector. Returns the pause before the next run, or nothing when all is done. */
export async function fillVectors(reach: Reach): Promise<number | undefined> {
  const embedder = embedderOf(reach.env);
  if (!embedder) return;
  for (let run = 0; run < BATCHES_PER_RUN; run += 1) {
    const batch = await unembedded(reach, embedder.setting.name, embedder.batch);
    if (batch.length === 0) return;
    await embedBatch(reach, embedder, batch);
  }
  return 0;
}
