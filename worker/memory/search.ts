import type { Memory } from '../core/memory';
import { termsOf } from '../core/terms';
import { inProject, type Reach } from './database';
import { MEMORY } from './store';

export interface SearchRequest {
  query: string;
  /** A session to leave out, because the reader is in it. */
  exceptSession?: string;
  /** Search only the chunks of these documents. */
  documents?: string[];
  /** Documents to leave out, because the reader has them whole. */
  exceptDocuments?: string[];
}

const SEARCH = `
  WITH counts AS (
    SELECT term, sum(holders) AS holders
    FROM term_counts
    WHERE space = $1 AND project = $2 AND term = ANY ($4::text[] || ''::text)
    GROUP BY term
  ), matches AS (
    SELECT memory, sum(impact * ln(1 + (SELECT holders FROM counts WHERE term = '') / holders)) AS score
    FROM postings JOIN counts USING (term)
    WHERE space = $1 AND project = $2
    GROUP BY memory
  )
  SELECT ${MEMORY}
  FROM matches JOIN memories ON serial = memory
  WHERE superseded_by IS NULL AND session IS DISTINCT FROM $5
    AND ($6::text[] IS NULL OR document = ANY ($6)) AND coalesce(document, '') <> ALL ($7)
  ORDER BY score DESC
  LIMIT 50`;

/** The memories that best match a query, best first. */
export function searchMemories(reach: Reach, request: SearchRequest): Promise<Memory[]> {
  const { query, exceptSession = null, documents = null, exceptDocuments = [] } = request;
  return inProject<Memory>(reach, [SEARCH, termsOf(query), exceptSession, documents, exceptDocuments]);
}
