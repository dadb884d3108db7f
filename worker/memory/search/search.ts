import { redact } from '../../core/redact';
import { embedderOf } from '../../models/embedder';
import { embedQuery, type QueryVector } from '../../models/query-vector';
import { embeddingModel } from '../../models/settings';
import { logFailure } from '../../platform/log';
import type { Reach } from '../../platform/postgres';
import { embedLater } from '../vectors/vectors';
import { type Among, findCandidates, readCorpus } from './candidates';
import { type Evidence, evidenceOf, inverseFrequency } from './evidence';
import { queryOf } from './query';

export interface SearchRequest extends Among {
  query: string;
  /** How long to wait for the query's vector before searching by keyword alone. */
  embeddingMs?: number;
}

export interface Found {
  evidence: Evidence[];
  /** Whether the embedder failed, so that the search was by keyword alone. */
  degraded: boolean;
}

/** Long enough for the local model to load on a busy machine. */
const EMBEDDING_MS = 10_000;
/** A long prompt is searched by its most telling terms. */
const MOST_TERMS = 32;

async function tryEmbedding({ env }: Reach, request: SearchRequest): Promise<QueryVector | undefined> {
  try {
    const embedder = embedderOf(env);
    return (
      embedder && (await embedQuery(embedder, redact(request.query), request.embeddingMs ?? EMBEDDING_MS))
    );
  } catch (error) {
    logFailure('memory.query_vector', error);
  }
}

/** The candidates for a query, each with its evidence. `depth` is about how many the caller could use. */
export async function searchMemories(reach: Reach, request: SearchRequest, depth: number): Promise<Found> {
  const query = queryOf(request.query, Date.now());
  const corpus = await readCorpus(reach, [...query.terms.keys()], embeddingModel(reach.env));
  if (corpus.size === 0) return { evidence: [], degraded: false };
  // This is how a project that nobody writes to learns that the model has changed.
  if (corpus.lacksVectors) await embedLater(reach);

  const meaning = corpus.hasVectors ? await tryEmbedding(reach, request) : undefined;
  if (!meaning && corpus.holders.size + query.periods.length === 0)
    return { evidence: [], degraded: corpus.hasVectors };
  const telling = (term: string): number => inverseFrequency(corpus, term) * (query.terms.get(term) ?? 0);
  const terms = [...corpus.holders.keys()].sort((left, right) => telling(right) - telling(left));
  const weights = new Map(terms.slice(0, MOST_TERMS).map((term) => [term, inverseFrequency(corpus, term)]));
  const candidates = await findCandidates(reach, corpus, {
    ...request,
    weights,
    meaning,
    periods: query.periods,
    depth,
  });
  return {
    evidence: evidenceOf(query, corpus, candidates, meaning?.baseline ?? 0),
    degraded: corpus.hasVectors && !meaning,
  };
}
