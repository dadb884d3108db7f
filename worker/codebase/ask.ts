import type { Credits } from '../ledger/credits';
import type { Reach } from '../platform/postgres';
import type { QUERIES, QueryName } from '../queries';
import { codebaseObject } from './object';

type Query<Name extends QueryName> = (typeof QUERIES)[Name];

export type AskCodebase = <Name extends QueryName>(
  name: Name,
  args: Parameters<Query<Name>>[1],
) => Promise<Awaited<ReturnType<Query<Name>>>>;

/** Runs queries in the scope's Codebase object, and adds what it says about freshness to `notices`. */
export function codebaseOf(
  { env, space, project, person, cwd }: Reach,
  notices: Set<string>,
  credits?: Credits,
): AskCodebase {
  return async (name, args) => {
    const answer = await codebaseObject(env, space, project).ask({ space, person, project, cwd }, name, args);
    for (const notice of answer.notices) notices.add(notice);
    credits?.files(answer.files);
    return JSON.parse(answer.json);
  };
}
