import { repeatWorth, termRarity } from '../../core/bm25';
import type { Memory } from '../../core/memory';
import { sum } from '../../core/sum';
import { meaningOf, type QueryVector } from '../../models/query-vector';
import { inProject, type Reach } from '../../platform/postgres';
import { type Candidate, type Corpus, type CorpusReader, corpusReader } from '../search/candidates';
import { TUNING } from '../search/evidence';
import { closeness } from '../search/periods';
import { type Query, queryOf } from '../search/query';
import { MEMORY } from '../store/read';
import { literalOf, sketchOf } from '../vectors/vectors';
import { IS_COMMIT } from './store';
import { COMMIT_MARK, SHORT_HASH, wordingsOf } from './terms';

export interface FoundCommit {
  memory: Memory;
  /** BM25's score for each of the query's terms that it holds. */
  words: Map<string, number>;
  /** From 0 to 1: the share of the query that it holds, with rare words counting most. */
  coverage: number;
  /** Its similarity, from 0 for unrelated text to 1 for the same. Nothing without vectors. */
  meaning: number | undefined;
  /** Whether the query names its hash. */
  isNamed: boolean;
  /** Whether the query names a time in which it was made. */
  isInPeriod: boolean;
  score: number;
}

const WEIGHTS = { words: 1, meaning: 1, date: 0.4, reason: 0.12, named: 10 };
/** A similarity this far below the best counts for nothing. */
const MEANING_RANGE = 0.4;
/** A body of this many characters counts fully as giving a reason. */
const AMPLE_BODY = 100;
const MOST_TERMS = 32;
/** A word that no commit holds counts as this share of what its rarity would give: it is often a synonym. */
const UNKNOWN_WORD = 0.5;
/** In a short history every word looks common, so it is counted as if it had this many other commits. */
const UNSEEN_COMMITS = 20;
/** In a long prompt no commit covers much, so this much in common counts as covering it all. */
const AMPLE_WEIGHT = 30;

const CANDIDATES = `
  WITH by_words AS (
    SELECT memory AS serial
    FROM unnest($4::text[], $5::float8[]) AS asked (term, weight), LATERAL (
      SELECT memory, impact
      FROM postings
      WHERE space = $1 AND project = $2 AND term = asked.term
      ORDER BY impact DESC, memory
      LIMIT 600
    ) AS best
    GROUP BY memory
    ORDER BY sum(impact * weight) DESC, memory
    LIMIT 80
  ), by_meaning AS (
    SELECT serial
    FROM memories
    WHERE $6::text IS NOT NULL AND ${IS_COMMIT} AND embedding_model = $6 AND sketch IS NOT NULL
    -- The sum keeps the planner from the vector index, which other projects share.
    ORDER BY (sketch <~> $8::bit(512)) + 0
    LIMIT 80
  ), by_date AS (
    SELECT serial
    FROM unnest($9::timestamptz[], $10::timestamptz[]) AS period (since, until), LATERAL (
      SELECT serial
      FROM memories
      WHERE ${IS_COMMIT} AND said_at >= since AND said_at < until
      ORDER BY said_at DESC
      LIMIT 20
    ) AS dated
  )
  SELECT ${MEMORY}, length,
    CASE WHEN embedding_model = $6 AND vector_dims(embedding) = vector_dims($7::halfvec)
      THEN -(embedding <#> $7::halfvec)
    END AS similarity,
    (SELECT jsonb_agg(jsonb_build_array(term, terms -> term)) FROM unnest($4) AS term WHERE terms ? term) AS counts
  FROM (TABLE by_words UNION TABLE by_meaning UNION TABLE by_date) AS found, LATERAL (
    SELECT * FROM memories WHERE serial = found.serial LIMIT 1
  ) AS memory
  WHERE superseded_by IS NULL`;

type Row = Memory & Pick<Candidate, 'length' | 'counts' | 'similarity'>;

/** One thing that a query asks for, with the marked terms that say it. */
interface Sought {
  wordings: string[];
  /** How much it tells: by its rarity among the commits, and in the language. */
  weight: number;
}

function soughtIn({ terms, timeTerms }: Query, { holders, size }: Corpus): Sought[] {
  return [...terms]
    .filter(([term]) => !timeTerms.has(term))
    .map(([term, rarity]) => {
      const wordings = wordingsOf(term).filter((wording) => holders.has(wording));
      const holding = sum(wordings.map((wording) => holders.get(wording) ?? 0));
      const share = holding > 0 ? 1 : UNKNOWN_WORD;
      const among = size + UNSEEN_COMMITS;
      return {
        wordings,
        weight: termRarity(Math.min(holding || 1, size), among) * Math.sqrt(rarity) * share,
      };
    });
}

function rankCommits(found: Omit<FoundCommit, 'score'>[], query: Query): FoundCommit[] {
  const topWords = Math.max(1e-9, ...found.map(({ words }) => sum(words.values())));
  const topMeaning = Math.max(0, ...found.map(({ meaning = 0 }) => meaning));
  return found
    .map((commit) => {
      const { text, saidAt } = commit.memory;
      const words = sum(commit.words.values()) / topWords;
      const signals: typeof WEIGHTS = {
        words,
        // Its words stand in for a vector that is still to come.
        meaning:
          commit.meaning === undefined
            ? words
            : Math.max(0, 1 - (topMeaning - commit.meaning) / MEANING_RANGE),
        date: closeness(Date.parse(saidAt), query.periods),
        reason: Math.min(1, text.replace(/^.*/, '').length / AMPLE_BODY),
        named: Number(commit.isNamed),
      };
      const names = Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[];
      return { ...commit, score: sum(names.map((name) => WEIGHTS[name] * signals[name])) };
    })
    .sort((left, right) => right.score - left.score || right.memory.saidAt.localeCompare(left.memory.saidAt));
}

/** The commits that best match a text, the best first. Without `embed` it goes by keyword, in two indexed queries. */
export async function searchCommits(
  reach: Reach,
  text: string,
  embed?: () => Promise<QueryVector | undefined>,
  readCorpus: CorpusReader = corpusReader(reach),
): Promise<FoundCommit[]> {
  const query = queryOf(text, Date.now());
  const hashes = (text.match(/\b[0-9a-f]{7,64}\b/g) ?? []).map((hash) => hash.slice(0, SHORT_HASH));
  for (const hash of hashes) query.terms.set(hash, 1);
  const marked = [...query.terms.keys()].flatMap(wordingsOf);
  const corpus = await readCorpus(marked, 'commits');
  if (corpus.size === 0) return [];

  const vector = corpus.hasVectors ? await embed?.() : undefined;
  const sought = soughtIn(query, corpus);
  const asked = sought
    .flatMap(({ wordings, weight }) => wordings.map((term): [string, number] => [term, weight]))
    .sort(([, left], [, right]) => right - left)
    .slice(0, MOST_TERMS);
  const rows = await inProject<Row>(reach, [
    CANDIDATES,
    asked.map(([term]) => term),
    asked.map(([, weight]) => weight),
    vector?.model ?? null,
    vector ? literalOf(vector.vector) : null,
    vector ? sketchOf(vector.vector) : null,
    query.periods.map(({ from }) => new Date(from).toISOString()),
    query.periods.map(({ to }) => new Date(to).toISOString()),
  ]);

  const wholeWeight = Math.min(AMPLE_WEIGHT, sum(sought.map(({ weight }) => weight))) || 1;
  const baseline = vector?.baseline ?? 1;
  const found = rows.map(({ length, counts, similarity, ...memory }) => {
    const countOf = new Map(counts);
    const held = sought.flatMap(({ wordings, weight }) => {
      const term = wordings.find((wording) => countOf.has(wording));
      return term ? { term, count: countOf.get(term) ?? 0, weight } : [];
    });
    const words = held.map(({ term, count, weight }): [string, number] => [
      term.slice(COMMIT_MARK.length),
      weight * repeatWorth(count, length / corpus.usualLength, TUNING),
    ]);

    return {
      memory,
      words: new Map(words),
      coverage: Math.min(1, sum(held.map(({ weight }) => weight)) / wholeWeight),
      meaning: meaningOf(similarity, baseline),
      isNamed: hashes.some((hash) => String(memory.details.hash).startsWith(hash)),
      isInPeriod: closeness(Date.parse(memory.saidAt), query.periods) === 1,
    };
  });
  return rankCommits(found, query);
}
