import type { Scope } from '../access/scope';
import { codebaseOf } from '../codebase/ask';
import { projectObject } from '../platform/objects';
import type { Reach } from '../platform/postgres';
import { unlessNoCode } from './ties/tie';

/** What a caller may read: other people's passages too, if the project has opted in. */
export async function readingReach(scope: Scope): Promise<Reach> {
  const { sharePassages } = await projectObject(scope.env, scope.space, scope.project).settings();
  return { ...scope, everyone: sharePassages };
}

/** The branch of the caller's checkout, else the last one seen in their session. */
export async function branchOf(scope: Scope): Promise<string | undefined> {
  const { env, space, project, person, session } = scope;
  const checkedOut = await unlessNoCode(codebaseOf(scope, new Set())('branch', {}), null);
  if (checkedOut || !session) return checkedOut ?? undefined;
  const [entry] = await projectObject(env, space, project).sessions(person, { id: session });
  return entry?.branch ?? undefined;
}
