import { codebaseObject } from '../codebase/object';
import { holderOf, identityOf } from '../core/identity';
import { sharedKinds } from '../core/project-settings';
import type { Reach } from '../platform/postgres';
import { projectObject } from '../project/object';

/** What a caller may read: teammates' passages or summaries too, if the project has opted in. */
export async function widenForReading(reach: Reach): Promise<Reach> {
  const settings = await projectObject(reach.env, reach.space, reach.project).settings();
  return { ...reach, shared: sharedKinds(settings) };
}

/** The branch of the caller's checkout, else the last one seen in their session. */
export async function fetchBranch(reach: Reach): Promise<string | undefined> {
  const { env, space, project, session } = reach;
  const checkedOut = await codebaseObject(env, space, project).branch(identityOf(reach));
  if (checkedOut || !session) return checkedOut ?? undefined;
  const [entry] = await projectObject(env, space, project).sessions(holderOf(reach), { id: session });
  return entry?.branch ?? undefined;
}
