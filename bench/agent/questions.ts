import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import questions from './questions.json';

export interface Question {
  /** `repo/name`. */
  id: string;
  prompt: string;
  /** A correct answer holds each of these as a whole word. */
  required: string[];
  /** The files of the pinned repo that they come from. */
  sources: string[];
}

export const QUESTIONS: Question[] = questions;

export function repoOf({ id }: Question): string {
  return id.slice(0, id.indexOf('/'));
}

/** The required strings that `text` lacks. `mapFormByTag` does not count for `mapForm`. */
export function missingFrom(text: string, { required }: Question): string[] {
  return required.filter((words) => !new RegExp(`(?<!\\w)${words}(?!\\w)`).test(text));
}

/** Each of `names` is a repo or a question's id. None means all. */
export function chooseQuestions(names: string[]): Question[] {
  const matches = (question: Question, name: string): boolean =>
    [question.id, repoOf(question)].includes(name);
  const unknown = names.find((name) => !QUESTIONS.some((question) => matches(question, name)));
  if (unknown)
    throw new Error(`There is no task ${unknown}. Give a repo or an id from bench/agent/questions.json.`);
  return QUESTIONS.filter((question) => names.length === 0 || names.some((name) => matches(question, name)));
}

/** Throws unless the checkout at `root` holds the answer, so that no money goes on a wrong question. */
export function checkAgainstSource(question: Question, root: string): void {
  const source = question.sources.map((path) => readFileSync(join(root, path), 'utf8')).join('\n');
  const missing = missingFrom(source, question);
  if (missing.length > 0)
    throw new Error(`${question.id} requires ${missing.join(', ')}, which its sources lack.`);
}
