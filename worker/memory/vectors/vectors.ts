import { embeddingModel } from '../../models/settings';
import { changeProject, inProject, type Reach } from '../../platform/postgres';
import { backfillObject } from '../object';

const SKETCH_BITS = 512;

/** A vector as pgvector reads it. Half precision keeps no more than these digits. */
export function literalOf(vector: number[]): string {
  return `[${vector.map((value) => value.toFixed(5)).join(',')}]`;
}

export function sketchOf(vector: number[]): string {
  const signs = vector.slice(0, SKETCH_BITS).map((value) => (value > 0 ? '1' : '0'));
  return signs.join('').padEnd(SKETCH_BITS, '0');
}

/** Has the project's missing vectors filled in, in the background. */
export async function embedLater({ env, space, project }: Reach): Promise<void> {
  if (embeddingModel(env)) await backfillObject(env, space, project).wake(space, project);
}

/** The condition on a memory that lacks a vector of the model in $4. Two ranges can use the index, and <> can't. */
const IS_PENDING = 'space = $1 AND project = $2 AND (embedding_model < $4 OR embedding_model > $4)';

export interface Unembedded {
  /** Changes when a memory is rewritten, so a vector of its old text is never attached to the new. */
  serial: string;
  text: string;
}

/** Commits come last, so that a long history keeps no note waiting. */
export function unembedded(
  reach: Reach,
  model: string,
  limit: number,
  except: string[],
): Promise<Unembedded[]> {
  return inProject<Unembedded>({ ...reach, everyone: true }, [
    `SELECT serial, concat(
       details ->> 'heading' || E'\\n',
       CASE WHEN kind = 'passage' AND speaker NOT IN ('user', 'assistant') THEN speaker || ': ' END,
       text
     ) AS text
     FROM (
       (SELECT * FROM memories WHERE ${IS_PENDING} AND kind <> 'commit' AND serial <> ALL ($6::bigint[]) LIMIT $5)
       UNION ALL
       (SELECT * FROM memories WHERE ${IS_PENDING} AND kind = 'commit' AND serial <> ALL ($6::bigint[]) LIMIT $5)
     ) AS pending
     LIMIT $5`,
    model,
    limit,
    except,
  ]);
}

/** A memory given no vector is one that the model refuses. It is found by keyword, and not tried again. */
export async function storeVectors(
  reach: Reach,
  model: string,
  vectors: { serial: string; vector?: number[] }[],
): Promise<void> {
  const rows = vectors.map(({ serial, vector }) => ({
    serial,
    embedding: vector && literalOf(vector),
    sketch: vector && sketchOf(vector),
  }));
  await changeProject({ ...reach, everyone: true }, [
    `UPDATE memories
     SET embedding = given.embedding::halfvec, sketch = given.sketch::bit(${SKETCH_BITS}), embedding_model = $4
     FROM jsonb_to_recordset($5::jsonb) AS given (serial bigint, embedding text, sketch text)
     WHERE memories.serial = given.serial AND memories.serial = ANY ($6)`,
    model,
    JSON.stringify(rows),
    vectors.map(({ serial }) => serial),
  ]);
}

export async function countVectors(
  reach: Reach,
  model: string,
): Promise<{ memories: number; pending: number }> {
  const [counts] = await inProject<{ memories: number; pending: number }>({ ...reach, everyone: true }, [
    `SELECT
       (SELECT coalesce(sum(holders), 0) FROM term_counts WHERE space = $1 AND project = $2 AND term = '')::integer
         AS memories,
       (SELECT count(*) FROM memories WHERE $4 <> '' AND ${IS_PENDING})::integer AS pending`,
    model,
  ]);
  return counts ?? { memories: 0, pending: 0 };
}
