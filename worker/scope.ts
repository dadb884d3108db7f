import type { Caller } from './access/caller';
import { checkProject, soleProjectOf } from './access/permissions';
import { validate } from './core/errors';
import { ProjectName, SessionId } from './core/names';
import type { Env } from './env';
import { spaceObject } from './objects';

/** What a request says of where it comes from. */
export interface Hints {
  project?: string;
  session?: string;
  cwd?: string;
}

/** Who is calling, and in which project. */
export interface Scope extends Caller, Hints {
  env: Env;
  project: string;
}

export async function resolveScope(env: Env, caller: Caller, hints: Hints): Promise<Scope> {
  const { cwd } = hints;
  const session = validate(SessionId.optional(), hints.session, 'session id');
  const project =
    validate(ProjectName.optional(), hints.project, 'project name') ??
    (cwd ? await spaceObject(env, caller.space).projectAt(caller.person, cwd) : undefined) ??
    soleProjectOf(caller) ??
    env.SHEAF_PROJECT ??
    'default';
  checkProject(caller, project);
  return { ...caller, env, project, session, cwd };
}
