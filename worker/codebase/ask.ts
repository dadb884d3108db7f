import type { Source } from '../core/ledger';
import type { Reach } from '../platform/postgres';
import type { QUERIES, QueryName } from '../queries';
import type { Asker } from './choice';
import { codebaseObject } from './object';

/** The graph keeps what it has worked out, while a text search starts over. */
const PARTIAL_NOTICES = {
  graph: '(partial: the query stopped at its deadline. Ask again to go on from there, or narrow it.)',
  text: '(partial: the text search stopped short. Narrow it with glob, or give the regex more plain text.)',
};

export type StoppedWork = keyof typeof PARTIAL_NOTICES;

export function isPartialNotice(notice: string): boolean {
  return Object.values(PARTIAL_NOTICES).includes(notice);
}

type Query<Name extends QueryName> = (typeof QUERIES)[Name];

export type AskCodebase = <Name extends QueryName>(
  name: Name,
  args: Parameters<Query<Name>>[1],
) => Promise<Awaited<ReturnType<Query<Name>>>>;

/**
 * Runs queries in the scope's Codebase object, and adds what it says about freshness to `notices`.
 * `onFiles` is given the files that each answer names.
 */
export function codebaseOf(
  { env, space, project, person, cwd, branch, checkout }: Reach & Asker,
  notices: Set<string>,
  onFiles?: (files: Source[]) => void,
): AskCodebase {
  return async (name, args) => {
    const asker = { space, person, project, cwd, branch, checkout };
    const answer = await codebaseObject(env, space, project).ask(asker, name, args);
    for (const notice of answer.notices) notices.add(notice);
    if (answer.stopped) notices.add(PARTIAL_NOTICES[answer.stopped]);
    onFiles?.(answer.files);
    return JSON.parse(answer.json);
  };
}
