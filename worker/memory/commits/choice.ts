import { countTokens } from '../../core/budget';
import type { Memory } from '../../core/memory';
import { excerptOf } from '../recall/excerpt';
import type { Ranked } from '../search/ranking';
import type { FoundCommit } from './search';

const ABOUT_THE_PAST =
  /\b(why|when (?:did|was|were)|who|how come|reasons?|rationale|history|commits?|used to|no longer|any ?more|what (?:has )?(?:changed|happened)|(?:was|were|been|got) (?:\w+ ){0,6}\w+ed)\b/i;
const ABOUT_CHANGES = /\b(commits?|committed|changed?|changes|merged|shipped|landed)\b/i;

/**
 * How many commits a reply takes, the relevance that one of them must have and that each must, and the tokens that
 * the first and the others get.
 */
const QUOTAS = {
  past: { most: 8, best: 0.55, relevance: 0.35, tokens: [220, 70] },
  task: { most: 2, best: 1, relevance: 1, tokens: [70, 50] },
  unasked: { most: 1, best: 1.3, relevance: 1.3, tokens: [90, 50] },
} as const;

const ENOUGH = { coverage: 0.6, meaning: 0.7 };
/** No commit is shown that scores further below the best than this share of it. */
const SCORE_RANGE = 0.5;
/** Of other memories, this many come before any commit, and so does every note. */
const AHEAD = 2;
const MOST_FILES_NAMED = 3;

function relevanceOf({ coverage, meaning, isNamed }: FoundCommit): number {
  if (isNamed) return Infinity;
  return Math.max(coverage / ENOUGH.coverage, ((meaning ?? 0) + coverage / 3) / ENOUGH.meaning);
}

/** Every commit that may be about the query, whole, for a listing. `close` keeps only those that surely are. */
export function relevantCommits(found: FoundCommit[], close = false): FoundCommit[] {
  return found.filter((commit) => relevanceOf(commit) >= QUOTAS[close ? 'task' : 'past'].best);
}

/** The subject, and the part of the body that bears most on the query. */
function shortened({ memory: { text }, words }: FoundCommit, budget: number): string {
  if (countTokens(text, budget) <= budget) return text;
  const [subject = ''] = text.split('\n', 1);
  const room = budget - countTokens(subject);
  const body = text.slice(subject.length).trim();
  return room < 15 ? excerptOf(text, words, budget) : `${subject}\n${excerptOf(body, words, room)}`;
}

/** The commits worth showing for a query. A question about the past gets several, and a task only close matches. */
export function chooseCommits(found: FoundCommit[], query: string, strict = false): Ranked[] {
  const asksWhen = ABOUT_CHANGES.test(query) && !strict;
  const isPast = ABOUT_THE_PAST.test(query) || found[0]?.isNamed;
  const quota = strict ? QUOTAS[isPast ? 'task' : 'unasked'] : QUOTAS[isPast ? 'past' : 'task'];
  const lowest = (found[0]?.score ?? 0) * (1 - SCORE_RANGE);
  const least = found.some((commit) => relevanceOf(commit) >= quota.best) ? quota.relevance : Infinity;
  return found
    .filter((commit) => relevanceOf(commit) >= least || (asksWhen && commit.isInPeriod))
    .filter(({ score }) => score >= lowest)
    .slice(0, quota.most)
    .map((commit, place) => {
      const text = shortened(commit, quota.tokens[place === 0 ? 0 : 1]);
      const { memory, words, score } = commit;
      return {
        memory: { ...memory, text },
        tokens: countTokens(text),
        words,
        score,
        relevance: relevanceOf(commit),
      };
    });
}

/** Both in the order in which they get room: the notes and the best of the rest, and then the two by turns. */
export function withCommits(others: Ranked[], commits: Ranked[]): Ranked[] {
  if (commits.length === 0) return others;
  const isAhead = ({ memory }: Ranked, place: number): boolean => place < AHEAD || memory.kind === 'note';
  const rest = others.filter((other, place) => !isAhead(other, place));
  return [
    ...others.filter(isAhead),
    ...commits.flatMap((commit, place) => [commit, ...rest.slice(place * AHEAD, (place + 1) * AHEAD)]),
    ...rest.slice(commits.length * AHEAD),
  ];
}

/** The files that a commit changed, in few words. */
export function changesOf({ files, details }: Memory): string {
  const named = files
    .slice(0, files.length > MOST_FILES_NAMED ? 1 : undefined)
    .map((path, place) => (place < Number(details.deleted) ? `deleted ${path}` : path));
  const others = Number(details.changed) - named.length;
  return named.join(', ') + (named.length > 0 && others > 0 ? ` and ${others} more` : '');
}
