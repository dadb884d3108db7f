import { KEEP_PLAN } from '../../core/kept-plans';
import type { Memory } from '../../core/memory';
import { embeddingModel } from '../../models/settings';
import { inProject, type Reach } from '../../platform/postgres';
import { COMMIT_MARK } from '../commits/terms';
import { MEMORY } from '../store/read';
import { literalOf, sketchOf } from '../vectors/vectors';
import { DAY, type Period } from './periods';

/** What a project holds, as far as a query's terms go. */
export interface Corpus {
  size: number;
  usualLength: number;
  /** How many memories hold each term that any does. */
  holders: Map<string, number>;
  hasVectors: boolean;
  lacksVectors: boolean;
  /** Who has spoken lately. */
  speakers: string[];
}

export interface Candidate {
  memory: Memory;
  tokens: number;
  length: number;
  /** How often it holds each of the query's terms. */
  counts: [term: string, count: number][] | null;
  /** Its cosine with the query, when both have a vector of the same model. */
  similarity: number | null;
}

/** Narrows a search. */
export interface Among {
  /** A session whose passages and summary are left out, because the reader is in it. */
  exceptSession?: string;
  /** Only the chunks of these documents. */
  documents?: string[];
  /** Documents to leave out, because the reader has them whole. */
  exceptDocuments?: string[];
  notesOnly?: boolean;
}

export interface Probe extends Among {
  /** Each term with its inverse document frequency. */
  weights: Map<string, number>;
  meaning?: { model: string; vector: number[] };
  periods: Period[];
  /** How many to take by keyword, by vector and by date. */
  depth: number;
}

/** The postings read for one term. With the vector index, this keeps a search's work from growing with the project. */
const POSTINGS_PER_TERM = 600;
/** Up to this size, comparing every sketch is as quick as the index, and other projects can't crowd it out. */
const MOST_SCANNED = 4000;
/** Sketches are rough, so this many times the depth are compared by their whole vectors. */
const OVERSAMPLING = 5;

const CORPUS = `${KEEP_PLAN}
  SELECT
    (SELECT jsonb_agg(jsonb_build_array(term, holders, total_length)) FROM (
      SELECT term, sum(holders) AS holders, sum(total_length) AS total_length
      FROM term_counts
      WHERE space = $1 AND project = $2 AND term = ANY ($5::text[])
      GROUP BY term
    ) AS counts) AS counts,
    ARRAY (SELECT DISTINCT speaker FROM (
      SELECT kind, speaker FROM memories WHERE space = $1 AND project = $2 ORDER BY said_at DESC LIMIT 100
    ) AS latest WHERE kind = 'passage' AND speaker IS NOT NULL) AS speakers,
    -- Unlike EXISTS, these read one end of the index whatever the planner expects.
    (SELECT min(embedding_model) FROM memories WHERE space = $1 AND project = $2) AS first,
    (SELECT max(embedding_model) FROM memories WHERE space = $1 AND project = $2) AS last,
    (SELECT min(embedding_model) FROM memories WHERE space = $1 AND project = $2 AND embedding_model >= $4) AS next`;

interface CorpusRow {
  counts: [term: string, holders: number, length: number][] | null;
  first: string;
  last: string;
  next: string;
  speakers: string[];
}

/** Commits are searched apart from the rest, and so are counted apart. */
export type CorpusReader = (terms: string[], part?: 'commits' | 'rest') => Promise<Corpus>;

/** For one search. What is asked of it in one turn of the event loop costs one query. */
export function corpusReader(reach: Reach): CorpusReader {
  const model = embeddingModel(reach.env) ?? '';
  let batch: { terms: string[]; rows: Promise<CorpusRow[]> } | undefined;
  const startBatch = (terms = ['', COMMIT_MARK]): NonNullable<typeof batch> => ({
    terms,
    rows: Promise.resolve().then(() => {
      batch = undefined;
      return inProject<CorpusRow>(reach, [CORPUS, model, terms]);
    }),
  });
  return async (terms, part = 'rest') => {
    batch ??= startBatch();
    batch.terms.push(...terms);
    const [row] = await batch.rows;
    return corpusOf(row, new Set(terms), model, part);
  };
}

function corpusOf(
  row: CorpusRow | undefined,
  asked: Set<string>,
  model: string,
  part: 'commits' | 'rest',
): Corpus {
  const counts = row?.counts ?? [];
  const [, all = 0, allLength = 0] = counts.find(([term]) => term === '') ?? [];
  const [, commits = 0, commitsLength = 0] = counts.find(([term]) => term === COMMIT_MARK) ?? [];
  const [size, totalLength] =
    part === 'commits' ? [commits, commitsLength] : [all - commits, allLength - commitsLength];
  return {
    size,
    usualLength: Math.max(1, totalLength / Math.max(1, size)),
    holders: new Map(
      counts
        .filter(([term]) => term && term !== COMMIT_MARK && asked.has(term))
        .map(([term, holders]) => [term, holders]),
    ),
    speakers: row?.speakers ?? [],
    hasVectors: model !== '' && row?.next === model,
    lacksVectors: all > 0 && (row?.first !== model || row?.last !== model),
  };
}

/** The parameters of the search, by name. */
const TERMS = '$4::text[]';
const WEIGHTS = '$5::float8[]';
const MODEL = '$6::text';
const VECTOR = '$7::halfvec';
const SKETCH = '$8::bit(512)';
const PERIODS = 'unnest($9::timestamptz[], $10::timestamptz[]) AS period (since, until)';
const DEPTH = '$11::integer';
const IS_WANTED = `
  space = $1 AND project = $2 AND kind <> 'commit'
  AND (session IS DISTINCT FROM $12::text OR kind IN ('note', 'document'))
  AND ($13::text[] IS NULL OR document = ANY ($13))
  AND (document IS NULL OR document <> ALL ($14::text[]))
  AND (NOT $15::boolean OR kind = 'note')`;

/** A summary has a source for each passage of its session, and no search needs them. */
const MEMORY_WITHOUT_SOURCES = MEMORY.replace('sources', 'sources[1:0] AS sources');

// A CASE, because vectors of two models must never meet, and only it fixes the order of evaluation.
const SIMILARITY = `
  CASE WHEN embedding_model = ${MODEL} AND vector_dims(embedding) = vector_dims(${VECTOR})
    THEN -(embedding <#> ${VECTOR})
  END`;

// Here and below, a lateral subquery with a LIMIT is an index lookup whatever the statistics say.
const BY_POSTINGS = `
  SELECT found.serial, score
  FROM (
    SELECT memory, sum(impact * weight) AS score
    FROM unnest(${TERMS}, ${WEIGHTS}) AS asked (term, weight), LATERAL (
      SELECT memory, impact
      FROM postings
      WHERE space = $1 AND project = $2 AND term = asked.term
      ORDER BY impact DESC, memory DESC
      LIMIT ${POSTINGS_PER_TERM}
    ) AS best
    GROUP BY memory
    ORDER BY score DESC, memory DESC
  ) AS scored, LATERAL (
    SELECT * FROM memories WHERE serial = scored.memory LIMIT 1
  ) AS found
  WHERE ${IS_WANTED}`;

/** For a search among notes or named documents, which are few and would be lost among the postings. */
const BY_ROWS = `
  SELECT serial, (
    SELECT sum(weight) FROM unnest(${TERMS}, ${WEIGHTS}) AS asked (term, weight) WHERE terms ? term
  ) AS score
  FROM memories
  WHERE ${IS_WANTED} AND kind <> 'passage' AND terms ?| ${TERMS}`;

function searchOf(isNarrow: boolean, scansSketches: boolean): string {
  return `
  WITH by_words AS (
    SELECT serial, row_number() OVER () AS place
    FROM (${isNarrow ? BY_ROWS : BY_POSTINGS} ORDER BY score DESC LIMIT ${DEPTH}) AS best
  ), by_meaning AS (
    SELECT serial, row_number() OVER () AS place
    FROM (
      SELECT serial
      FROM (
        SELECT serial, embedding, embedding_model
        FROM memories
        WHERE ${IS_WANTED} AND embedding_model = ${MODEL} AND sketch IS NOT NULL
          ${isNarrow ? "AND kind <> 'passage'" : ''}
        ORDER BY (sketch <~> ${SKETCH}) ${scansSketches ? '+ 0' : ''}
        LIMIT ${DEPTH} * ${OVERSAMPLING}
      ) AS near
      ORDER BY ${SIMILARITY} DESC
      LIMIT ${DEPTH}
    ) AS best
  ), by_date AS (
    SELECT serial
    FROM ${PERIODS}, LATERAL (
      SELECT *
      FROM memories
      WHERE ${IS_WANTED} AND said_at >= since AND said_at < until
      ORDER BY said_at
      LIMIT ${DEPTH} * ${OVERSAMPLING}
    ) AS dated
    ORDER BY kind = 'summary' DESC, ${SIMILARITY} DESC NULLS LAST, terms ?| ${TERMS} DESC, said_at
    LIMIT ${DEPTH}
  ), found AS (
    SELECT serial FROM by_words UNION SELECT serial FROM by_meaning UNION SELECT serial FROM by_date
    UNION
    SELECT neighbour.serial
    FROM (SELECT * FROM by_words UNION ALL SELECT * FROM by_meaning) AS best, LATERAL (
      SELECT session, author, position FROM memories WHERE serial = best.serial AND kind = 'passage' LIMIT 1
    ) AS hit, LATERAL (
      SELECT serial
      FROM memories
      WHERE space = $1 AND project = $2 AND kind = 'passage' AND session = hit.session AND author = hit.author
        AND position BETWEEN hit.position - 2 AND hit.position + 2
      LIMIT 5
    ) AS neighbour
    WHERE place <= ${DEPTH} / 2
  ), with_successors AS (
    SELECT serial FROM found
    UNION
    SELECT successor.serial
    FROM with_successors AS known, LATERAL (
      SELECT superseded_by FROM memories WHERE serial = known.serial AND superseded_by IS NOT NULL LIMIT 1
    ) AS old, LATERAL (
      SELECT serial FROM memories WHERE ${IS_WANTED} AND id = old.superseded_by LIMIT 1
    ) AS successor
  )
  SELECT ${MEMORY_WITHOUT_SOURCES}, tokens, length, ${SIMILARITY} AS similarity,
    (SELECT jsonb_agg(jsonb_build_array(term, terms -> term)) FROM unnest(${TERMS}) AS term WHERE terms ? term) AS counts
  FROM with_successors AS known, LATERAL (
    SELECT * FROM memories WHERE serial = known.serial LIMIT 1
  ) AS memory`;
}

/**
 * The best memories by keyword, by vector and by date, with the turns around them and whatever superseded
 * them, in no order.
 */
export async function findCandidates(reach: Reach, corpus: Corpus, probe: Probe): Promise<Candidate[]> {
  const { weights, meaning, periods, depth, documents, notesOnly = false } = probe;
  const isNarrow = notesOnly || documents !== undefined;
  const rows = await inProject<Memory & Omit<Candidate, 'memory'>>(reach, [
    searchOf(isNarrow, isNarrow || corpus.size <= MOST_SCANNED),
    [...weights.keys()],
    [...weights.values()],
    meaning?.model ?? null,
    meaning ? literalOf(meaning.vector) : null,
    meaning ? sketchOf(meaning.vector) : null,
    periods.map(({ from }) => new Date(from - DAY / 2).toISOString()),
    periods.map(({ to }) => new Date(to + 7 * DAY).toISOString()),
    depth,
    probe.exceptSession ?? null,
    documents ?? null,
    probe.exceptDocuments ?? [],
    notesOnly,
  ]);
  return rows.map(({ tokens, length, counts, similarity, ...memory }) => ({
    memory,
    tokens,
    length,
    counts,
    similarity,
  }));
}
