import { createHash } from 'node:crypto';
import type pg from 'pg';
import { mockVector } from '../../test/support/embedder';
import { shortId } from '../../worker/core/memory';

export const MODEL = 'synthetic';
const VOCABULARY = 50_000;
const WORDS = 20;
const TURNS_PER_SESSION = 40;
const BATCH = 5000;

/** The words of one made-up passage. They follow Zipf's law, so the commonest is in half of all passages. */
export function wordsOf(project: string, index: number): string[] {
  const bytes = createHash('shake128', { outputLength: WORDS * 4 })
    .update(`${project} ${index}`)
    .digest();
  return Array.from({ length: WORDS }, (_, at) => {
    const rank = 3 * (VOCABULARY / 3) ** (bytes.readUInt32LE(at * 4) / 2 ** 32);
    return `w${Math.floor(rank)}`;
  });
}

function rowOf(project: string, index: number): object {
  const words = wordsOf(project, index);
  const id = createHash('md5').update(`${project} ${index}`).digest('hex');
  const terms = Object.fromEntries(
    words.map((word) => [word, words.filter((other) => other === word).length]),
  );
  const text = words.join(' ');
  return { id, short: shortId(id), index, text, terms, vector: `[${mockVector(MODEL, text).join()}]` };
}

const INSERT = `
  INSERT INTO memories (
    space, project, author, id, short_id, kind, text, tokens, speaker, session, position, said_at, pinned,
    sources, files, ties, details, terms, length, embedding, sketch, embedding_model
  )
  SELECT 'default', $1, 'owner', id, short, 'passage', text, ${WORDS * 2}, 'user',
    index / ${TURNS_PER_SESSION}, index % ${TURNS_PER_SESSION} + 1, now() - index * interval '1 minute', false,
    '{}', '{}', '[]', '{}', terms, ${WORDS},
    l2_normalize(vector), binary_quantize(vector)::bit(512), 'openai/${MODEL}'
  FROM json_to_recordset($2) AS given (id text, short text, index integer, text text, terms jsonb, vector halfvec)`;

/** Writes passages with their vectors straight into the tables. The two large indexes are built once, at the end. */
export async function seed(database: pg.Client, sizes: Map<string, number>): Promise<void> {
  const { rows } = await database.query(
    `SELECT pg_get_indexdef('memories_sketch'::regclass) AS sketches, pg_get_constraintdef(oid) AS key
     FROM pg_constraint WHERE conname = 'postings_pkey'`,
  );
  await database.query('DROP INDEX memories_sketch; ALTER TABLE postings DROP CONSTRAINT postings_pkey');
  for (const [project, size] of sizes) {
    for (let start = 0; start < size; start += BATCH) {
      const batch = Array.from({ length: Math.min(BATCH, size - start) }, (_, at) =>
        rowOf(project, start + at),
      );
      await database.query(INSERT, [project, JSON.stringify(batch)]);
    }
  }
  await database.query(
    `SET maintenance_work_mem = '512MB'; ALTER TABLE postings ADD ${rows[0].key}; ${rows[0].sketches}`,
  );
  await database.query('VACUUM (ANALYZE)');
}
