import { LIMITS } from '../../../worker/core/limits';
import { redact } from '../../../worker/core/redact';

/** Lines that credit or route a commit, or that git itself wrote. */
const BOILERPLATE =
  /^\s*(?:[\w-]+-by:|Change-Id:|git-svn-id:|Cc:|\(cherry picked from commit |\W*Generated with \[|[-=*_]{3,}\s*$)/i;
const MERGE = /^Merge (?:pull request|branch|remote|tag|commit|[0-9a-f]{7,40} into)\b/i;
const PROVISIONAL = /^(?:fixup|squash|amend)! /;
const ROUTINE = /^(?:(?:bump|update dependency) \S+ (?:from \S+ )?to v?\d|bump the \S+ group)/i;
/** Tools write these, often under a person's name. */
const AUTOMATIC =
  /^(?:lock file maintenance|new (?:crowdin|translations)|translat.+ weblate|\[pre-commit\.ci\])/i;
const BOT = /\[bot\]$|^(?:dependabot|renovate|greenkeeper|snyk-bot|weblate)\b/i;
const CONVENTIONAL_PREFIX = /^\w+(?:\([^)]*\))?!?: /;
/** A message of these words alone tells nothing. */
const EMPTY_WORDS = new Set(
  `a add added and bump change changes changelog clean cleanup code comment comments commit docs file files first
   fix fixed fixes fmt format formatting import in init initial lint linting md minor misc more prepare readme refactor
   release small some start stuff style test tests the to tweak tweaks typo typos up update updated updates v
   version whitespace wip`.split(/\s+/),
);

/** Git wraps a paragraph at 72 columns, and recall cuts a text at its line breaks. */
function unwrapped(body: string): string {
  return body.replace(/(?<=^.{50,})\n {0,2}(?![-*\s]|\d+[.)] )/gm, ' ').replace(/\n{2,}/g, '\n');
}

/** What is worth remembering of a commit's message, redacted. Nothing when it is noise. */
export function messageWorthKeeping(raw: string, author: string, isMerge: boolean): string | undefined {
  // Redaction comes before the cut, which could leave half of a secret.
  const lines = redact(raw.slice(0, 10 * LIMITS.commitCharacters))
    .slice(0, LIMITS.commitCharacters)
    .toWellFormed()
    .split(/\r?\n/)
    .filter((line) => !BOILERPLATE.test(line))
    .map((line) => line.trimEnd());
  const [subject = '', ...rest] = lines.join('\n').trim().split('\n');
  const body = unwrapped(rest.join('\n').trim());
  const bare = subject.replace(CONVENTIONAL_PREFIX, '');
  if (PROVISIONAL.test(subject) || AUTOMATIC.test(bare)) return undefined;
  // A person who explains an upgrade is worth hearing. A bot pastes release notes.
  if (ROUTINE.test(bare) && (!body || BOT.test(author))) return undefined;
  if (BOT.test(author) && /^\w+\((?:deps|deps-dev|l10n)\)/.test(subject)) return undefined;
  // A forge adds the pull request's title, which its commits have already said. A description is news.
  if (isMerge && MERGE.test(subject) && (!body.includes('\n') || /^(?:# )?Conflicts:|^\* /m.test(body))) {
    return undefined;
  }
  const message = body ? `${subject}\n${body}` : subject;
  const words = `${bare} ${body}`.toLowerCase().match(/\p{L}+/gu) ?? [];
  return words.some((word) => !EMPTY_WORDS.has(word)) ? message : undefined;
}
