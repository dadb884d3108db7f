import type { Place } from '../place';
import type { ChangedSymbol } from './describe-changes';
import type { Leftovers } from './leftovers';
import type { Risk } from './risk';

export interface Review {
  commit: string | null;
  /** The last commit of a range. */
  end?: string;
  files: string[];
  risk: Risk;
  /** The changed files whose effects are not known, each with the reason. */
  unassessed: Place[];
  symbols: ChangedSymbol[];
  /** How many symbols are past the limit, and so are listed without their callers and tests. */
  notFollowed: number;
  /** Changed files with no changed symbol to show: documents, data, imports. */
  otherFiles: string[];
  /** Uses that the graph resolved to what is gone, or to an old signature. */
  leftBehind: Place[];
  /** Untouched users of a signature that may or may not still suit them. */
  toCheck: Place[];
  /** Calls that match it by name alone. */
  possible: Place[];
  /** Lines that only a search of the text finds. */
  asText: (Place & { of: string })[];
  /** Comments, migrations and lookalikes that have an old name. They raise no alarm. */
  mentions: Place[];
  /** Guards, decorators and callbacks that were taken away or changed. */
  guards: Place[];
  routes: Place[];
  /** Files that usually change with a changed one, and did not. Absent if git's history could not be read. */
  companions?: Place[];
  /** The callers of changed code, outside tests and the change itself. */
  reached: Place[];
  tests: Place[];
  /** Changed functions that no test reaches. */
  gaps: Place[];
  /** What notes and summaries say about the changed code, a line each. */
  decisions: string[];
  /** Given for the detail `full`. */
  diff: Place[];
}

export function listsOf({
  broken,
  notUpdated,
  doubtful,
  text,
}: Leftovers): Pick<Review, 'leftBehind' | 'toCheck' | 'possible' | 'asText' | 'mentions'> {
  const alarming = text.filter(({ alarm }) => alarm !== 'mention');
  return {
    leftBehind: [...broken, ...notUpdated],
    toCheck: doubtful,
    possible: alarming.filter(({ isCall }) => isCall).map(({ place }) => place),
    asText: alarming.filter(({ isCall }) => !isCall).map(({ place, label }) => ({ ...place, of: label })),
    mentions: text
      .filter(({ alarm }) => alarm === 'mention')
      .map(({ place: { path, line }, label }) => ({ path, line, name: label })),
  };
}
