import type { NewMemory } from '../../core/memory';
import { termsOf } from '../../core/terms';

/**
 * Starts every search term of a commit, and is a term of each by itself. Commits thus have postings and counts of
 * their own, and thousands of them neither displace a note's words nor change how rare those are.
 */
export const COMMIT_MARK = '@';

export const SHORT_HASH = 7;
/** The paths of a wider change say little about it. */
const MOST_INDEXED_FILES = 12;

/**
 * A commit's search terms, with repeats. Its subject counts twice, and a word of its paths once. Deleting files
 * counts as saying that they were removed, which a message often leaves unsaid.
 */
export function commitTerms({ text, files = [], details }: NewMemory): string[] {
  const [subject = ''] = text.split('\n', 1);
  const ofPaths = new Set(files.length > MOST_INDEXED_FILES ? [] : termsOf(files.join(' ')));
  const deleted = files.slice(0, Math.min(Number(details?.deleted ?? 0), MOST_INDEXED_FILES));
  const removal = new Set(deleted.length > 0 ? termsOf(`remove ${deleted.join(' ')}`) : []);
  const hash = String(details?.hash).slice(0, SHORT_HASH);
  return ['', hash, ...termsOf(`${subject}\n${text}`), ...ofPaths, ...removal].map(
    (term) => COMMIT_MARK + term,
  );
}

/** People ask about a change with another verb than the one that its author chose. */
const SAME_CHANGE = [
  'remove drop delete gone rid',
  'add introduce implement',
  'upgrade bump update',
  'replace switch swap migrate instead',
  'revert undo rollback',
  'disable stop avoid prevent',
].map((verbs) => termsOf(verbs));

/** The marked terms that count as a query's term: itself, and other verbs for the same change. */
export function wordingsOf(term: string): string[] {
  return (SAME_CHANGE.find((verbs) => verbs.includes(term)) ?? [term]).map((each) => COMMIT_MARK + each);
}
