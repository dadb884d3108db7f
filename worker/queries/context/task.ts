import type { FileRole } from '../../core/file-roles';
import { tally } from '../../core/grouping';
import { termsOf } from '../../core/terms';
import { rankOfToken } from '../../core/tokens';

/** A path that a task quotes, as a stack frame does. */
export interface Frame {
  path: string;
  line?: number;
  /** The function that the frame names. */
  name?: string;
}

/** The telling parts of a task, which may be a subject line or a pasted report. */
export interface Task {
  /** Each search term, with how much the task stresses it, from 0 to 1. */
  terms: Map<string, number>;
  /** Neighbouring words of the first line as one, since code may write `thread pool` as `threadpool`. */
  compounds: string[];
  /** Words that may be the names of definitions, with their stress. */
  names: Map<string, number>;
  /** The innermost first. */
  frames: Frame[];
  /** Runs of words from error messages and quoted labels. */
  quotes: string[];
  /** URLs and their paths, with any method. */
  requests: string[];
  /** The kinds of file, apart from source, that the first line speaks of. */
  askedRoles: FileRole[];
}

const MOST_TERMS = 48;
const MOST_COMPOUNDS = 12;
const MOST_NAMES = 24;
const MOST_FRAMES = 40;
const MOST_QUOTES = 4;
const MOST_REQUESTS = 4;
const LONGEST_TITLE = 300;
const LONGEST_RUN = 400;
/** A word that stands once in the body counts as this share of one in the first line. */
const BODY_STRESS = 0.25;
export const TITLE_STRESS = 0.75;

/** They say what to do, and nothing of where. */
const CHORES = new Set(
  termsOf(
    `add allow also better bug change chore correct ensure feat fix implement improve instead issue make need
     new not now only please properly refactor remove some support update use want work`,
  ),
);

const WORD = /[\p{L}\p{M}\p{N}_$]+/gu;
/** Can only be a name: camelCase, snake_case, called, after a dot, or in backticks. */
const IDENTIFIER = /(?<=[`.])[A-Za-z_$][\w$]*|\b[A-Za-z_$][\w$]*(?=[`(])|\b\w*(?:[a-z][A-Z]|_[A-Za-z])\w*/g;
const CAPITALISED = /(?<=\w,? )[A-Z]\w{2,}/g;
const PATH =
  /(?<![\w./\\@-])([\w./\\@-]+\.[A-Za-z]\w{0,5})\b(?:(?:", line |:|#L|\()(\d+)(?:,? in [`']?(\w+))?)?/g;
const MESSAGE =
  /(?:Error|Exception|Warning|error|panic|fatal): (.+)|(?<![\w=])["“'‘]([^"“”'‘’\n]{8,200})["”'’](?!\w)/g;
const PLAIN_RUN = /\b[A-Za-z]+(?: [A-Za-z]+){1,5}\b/g;
const REQUEST =
  /(?:\b(?:GET|POST|PUT|PATCH|DELETE) |(?<=^|[\s`"']))(?:https?:\/\/[^/\s]+)?\/[\w/:{}.-]*[\w}]/g;
const ROLE_WORDS: [FileRole, RegExp][] = [
  ['test', /\b(tests?|specs?)\b/i],
  ['docs', /\b(docs?|documentation|readme|adr|guide)\b/i],
];
const NOISE = /<!--[\s\S]{0,2000}?-->|https?:\/\/\S+/g;

/** From 0 for the commonest words of prose and code to 1 for a word that the tokenizer lacks. */
function oddness(word: string): number {
  return Math.min(1, Math.log(2 + rankOfToken(` ${word.toLowerCase()}`) / 300) / Math.log(200));
}

function stressOf(isInTitle: boolean, inBody: number): number {
  return 1 - (isInTitle ? 1 - TITLE_STRESS : 1) * (1 - BODY_STRESS) ** Math.log2(1 + inBody);
}

function heaviest(weights: Map<string, number>, most: number): string[] {
  return [...weights.keys()].sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0)).slice(0, most);
}

function termsIn(title: string, body: string): Map<string, number> {
  const oddnesses = new Map<string, number>();
  const countTerms = (text: string): Map<string, number> => {
    const counts = new Map<string, number>();
    for (const [word, count] of tally(text.match(WORD) ?? [])) {
      for (const term of termsOf(word).filter((each) => !/^(\d+|\w)$/.test(each))) {
        counts.set(term, (counts.get(term) ?? 0) + count);
        oddnesses.set(term, Math.max(oddnesses.get(term) ?? 0, oddness(word)));
      }
    }
    return counts;
  };
  const [inTitle, inBody] = [countTerms(title), countTerms(body)];
  const stress = (term: string): number =>
    stressOf(inTitle.has(term), inBody.get(term) ?? 0) * (CHORES.has(term) ? 0.3 : 1);
  const worth = new Map([...oddnesses].map(([term, odd]) => [term, odd * stress(term)]));
  return new Map(heaviest(worth, MOST_TERMS).map((term) => [term, stress(term)]));
}

function compoundsIn(title: string): string[] {
  const words = title.toLowerCase().match(WORD) ?? [];
  const joined = words.slice(1).flatMap((word, at) => termsOf(`${words[at]}${word}`).slice(-1));
  return [...new Set(joined)].slice(0, MOST_COMPOUNDS);
}

function namesIn(title: string, body: string): Map<string, number> {
  const spelled = (text: string): string[] => [
    ...(text.match(IDENTIFIER) ?? []),
    ...(text.match(CAPITALISED) ?? []),
  ];
  const inTitle = new Set(/^[\w$]+$/.test(title) ? [title] : spelled(title));
  const inBody = tally(spelled(body));
  const titleWords = new Set(title.match(WORD));
  const names = new Map(
    [...inTitle, ...inBody.keys()]
      .filter((name) => name.length > 2 || name === title)
      .map((name) => [name, name === title ? 1 : stressOf(titleWords.has(name), inBody.get(name) ?? 0)]),
  );
  return new Map(heaviest(names, MOST_NAMES).map((name) => [name, names.get(name) ?? 0]));
}

function framesIn(text: string): Frame[] {
  const frames = [...text.matchAll(PATH)].map(([, path = '', line, name]) => ({
    path: path.replaceAll('\\', '/'),
    line: line ? Number(line) : undefined,
    name,
  }));
  const likely = frames.filter(({ path, line }) => line || path.includes('/'));
  // Python prints the innermost frame last, and other languages first.
  if (/most recent call last|", line \d+/i.test(text)) likely.reverse();
  return [...new Set([...likely, ...frames])].slice(0, MOST_FRAMES);
}

function quotesIn(text: string): string[] {
  const runs = [...text.matchAll(MESSAGE)].flatMap(([, message, label]) => {
    const [longest] = ((message ?? label)?.match(PLAIN_RUN) ?? []).toSorted((a, b) => b.length - a.length);
    return longest && longest.length >= 8 && termsOf(longest).length > 1 ? longest : [];
  });
  return [...new Set(runs)].slice(0, MOST_QUOTES);
}

export function readTask(written: string): Task {
  // A blob or a minified line holds no words, and would slow every pattern.
  const text = written.replace(/[!-~]+/g, (run) => (run.length > LONGEST_RUN ? ' ' : run));
  const prose = text.replace(NOISE, ' ').trim();
  const title = prose.slice(0, LONGEST_TITLE).split('\n', 1)[0] ?? '';
  const body = prose.slice(title.length);
  const terms = termsIn(title.trim(), body);
  return {
    terms,
    compounds: compoundsIn(title).filter((term) => !terms.has(term)),
    names: namesIn(title.trim(), body),
    frames: framesIn(text),
    quotes: quotesIn(text),
    requests: [...new Set(text.match(REQUEST))].slice(0, MOST_REQUESTS),
    askedRoles: ROLE_WORDS.filter(([, words]) => words.test(title)).map(([role]) => role),
  };
}
