import { codebaseObject } from '../codebase/object';
import { identityOf } from '../core/identity';
import type { Reach } from '../platform/postgres';
import { projectObject } from '../project/object';

/** What a caller may read: other people's passages too, if the project has opted in. */
export async function widenForReading(reach: Reach): Promise<Reach> {
  const { sharePassages } = await projectObject(reach.env, reach.space, reach.project).settings();
  return { ...reach, everyone: sharePassages };
}

/** The branch of the caller's checkout, else the last one seen in their session. */
export async function fetchBranch(reach: Reach): Promise<string | undefined> {
  const { env, space, project, person, session } = reach;
  const checkedOut = await codebaseObject(env, space, project).branch(identityOf(reach));
  if (checkedOut || !session) return checkedOut ?? undefined;
  const [entry] = await projectObject(env, space, project).sessions(person, { id: session });
  return entry?.branch ?? undefined;
}
