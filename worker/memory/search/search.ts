import { redact } from '../../core/redact';
import { embedderOf } from '../../models/embedder';
import { embedQuery, type QueryVector } from '../../models/query-vector';
import { logFailure } from '../../platform/log';
import type { Reach } from '../../platform/postgres';
import { type FoundCommit, searchCommits } from '../commits/search';
import { embedLater } from '../vectors/vectors';
import { type Among, type CorpusReader, corpusReader, findCandidates } from './candidates';
import { type Evidence, evidenceOf, inverseFrequency } from './evidence';
import { inFirstPerson, queryOf } from './query';

export interface SearchRequest extends Among {
  query: string;
  /** How long to wait for the query's vector before searching by keyword alone. */
  embeddingMs?: number;
}

export interface Found {
  evidence: Evidence[];
  /** Whether the embedder failed, so that the search was by keyword alone. */
  degraded: boolean;
  commits?: FoundCommit[];
}

type Embed = (query: string) => Promise<QueryVector | undefined>;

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
export async function searchMemories(
  reach: Reach,
  request: SearchRequest,
  depth: number,
  embed: Embed = (query) => tryEmbedding(reach, { ...request, query }),
  readCorpus: CorpusReader = corpusReader(reach),
): Promise<Found> {
  const query = queryOf(request.query, Date.now());
  const corpus = await readCorpus([...query.terms.keys()]);
  // This is how a project that nobody writes to learns that the model has changed.
  if (corpus.lacksVectors) await embedLater(reach);
  if (corpus.size === 0) return { evidence: [], degraded: false };

  const meaning = corpus.hasVectors ? await embed(inFirstPerson(request.query, corpus.speakers)) : undefined;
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

/** Like `searchMemories`, with the commits that match. The two searches share the query's vector and the count of its terms. */
export async function searchWithCommits(reach: Reach, request: SearchRequest, depth: number): Promise<Found> {
  if (request.notesOnly || request.documents) return searchMemories(reach, request, depth);
  const vectors = new Map<string, ReturnType<Embed>>();
  const embed = (query = request.query): ReturnType<Embed> => {
    const vector = vectors.get(query) ?? tryEmbedding(reach, { ...request, query });
    vectors.set(query, vector);
    return vector;
  };
  const readCorpus = corpusReader(reach);
  const [found, commits] = await Promise.all([
    searchMemories(reach, request, depth, embed, readCorpus),
    searchCommits(reach, request.query, embed, readCorpus),
  ]);
  return { ...found, commits };
}
