import { asSheafError } from '../core/errors';
import type { LinkMethod, LinkParams, LinkResult } from '../core/link';

type Call<Method extends LinkMethod> = (params: LinkParams<Method>) => Promise<LinkResult<Method>>;

/** The one way that a query gets source. `LinkMethods` describes each method. */
export interface SourceReader {
  read: Call<'read'>;
  excerpts: Call<'excerpts'>;
  mentions: Call<'mentions'>;
  searchText: Call<'searchText'>;
  findWords: Call<'findWords'>;
  markShown: Call<'markShown'>;
  /** Set once a text search of this query has stopped short, so that finding nothing proves nothing. */
  isPartial?: boolean;
  diff?: Call<'diff'>;
  /** It needs the repo's history, which only a link has. */
  companions?: Call<'companions'>;
}

/** For a call that a query can do without. An older CLI's link lacks some, and a search may run out of time. */
export function unlessRefused(error: unknown): undefined {
  if (!asSheafError(error)) throw error;
  return undefined;
}
