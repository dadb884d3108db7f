import { ModelError } from '../../models/call';
import { type Embedder, embedderOf } from '../../models/embedder';
import type { Reach } from '../../platform/postgres';
import { storeVectors, type Unembedded, unembedded } from './vectors';

/** Each takes three subrequests, and the free plan allows an invocation 50. */
const BATCHES_PER_RUN = 8;
/** When the model fails on more texts than this, the fault is its own. */
const MOST_SET_ASIDE = 200;

/** The texts that the model failed on while it embedded others. They wait for a later try. */
interface SetAside {
  serials: string[];
  add(serial: string, error: ModelError): void;
}

const isRefusal = ({ status }: ModelError): boolean => [400, 413, 422].includes(status);

/** One text that the model refuses or fails on must not hold up the others, so such a batch is halved. */
async function embedBatch(
  reach: Reach,
  embedder: Embedder,
  batch: Unembedded[],
  aside: SetAside,
  isHalf = false,
): Promise<void> {
  let vectors: number[][] = [];
  try {
    const texts = batch.map(({ text }) => text);
    vectors = await embedder.embed(texts, 'memory', isHalf ? { tries: 1 } : {});
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    if (!isRefusal(error) && (error.status < 500 || aside.serials.length >= MOST_SET_ASIDE)) throw error;
    // If it fails on a plain word too, the fault is not in these texts.
    await embedder.embed(['test'], 'memory', { tries: 1 });
    if (batch.length > 1) {
      const half = Math.ceil(batch.length / 2);
      await embedBatch(reach, embedder, batch.slice(0, half), aside, true);
      return embedBatch(reach, embedder, batch.slice(half), aside, true);
    }
    if (!isRefusal(error)) return aside.add(batch[0]?.serial ?? '', error);
  }
  const rows = batch.map(({ serial }, index) => ({ serial, vector: vectors[index] }));
  await storeVectors(reach, embedder.setting.name, rows);
}

/** Embeds some of what lacks a vector. Returns the pause before the next run, or nothing when all is done. */
export async function fillVectors(reach: Reach, aside: SetAside): Promise<number | undefined> {
  const embedder = embedderOf(reach.env);
  if (!embedder) return;
  for (let run = 0; run < BATCHES_PER_RUN; run += 1) {
    const batch = await unembedded(reach, embedder.setting.name, embedder.batch, aside.serials);
    if (batch.length === 0) return;
    await embedBatch(reach, embedder, batch, aside);
  }
  return 0;
}
