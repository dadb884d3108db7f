import type { Source } from '../core/ledger';
import type { Reach } from '../platform/postgres';
import type { QUERIES, QueryName } from '../queries';
import type { Asker } from './choice';
import { codebaseObject } from './object';

export const PARTIAL_NOTICE =
  '(partial: the query stopped at its deadline. Ask again to go on from there, or narrow it.)';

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
    if (answer.isPartial) notices.add(PARTIAL_NOTICE);
    onFiles?.(answer.files);
    return JSON.parse(answer.json);
  };
}
