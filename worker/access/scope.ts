import { SheafError, validate } from '../core/errors';
import type { InSession } from '../core/identity';
import { Directory, ProjectName, SessionId, UserId } from '../core/names';
import { idleMs } from '../core/sessions';
import { BranchName } from '../core/sync';
import type { Env } from '../platform/env';
import type { Located } from '../space/directory';
import { spaceObject } from '../space/object';
import type { Caller } from './caller';
import { checkProject, may, mayOpen, soleProjectOf } from './permissions';

/** What a request says of where it comes from. */
export interface Hints {
  project?: string;
  /** An app's end user. */
  user?: string;
  session?: string;
  cwd?: string;
  /** The code that is meant, where the folder doesn't say: a branch, or the id of one of the caller's checkouts. */
  branch?: string;
  checkout?: string;
  /** Set for an MCP client, which can't rewrite its URL and may run no hooks. */
  overMcp?: boolean;
}

/** A request's caller, placed in a project. It serves as an `Identity` and as a `Reach`. */
export interface Scope extends Caller, Hints, Pick<Located, 'sessionCwd' | 'offFolders'> {
  env: Env;
  project: string;
  /** Whether `switch_project` chose the project. Every reply then names it. */
  isSwitched?: boolean;
  isAdmin?: boolean;
  /** Whether `session` is only one that happened to be open: no client named it, and no agent is calling. */
  isSessionGuessed?: boolean;
  isBriefed?: boolean;
  /** Whether a hook said that the session's folder is kept from capture. */
  isPrivate?: boolean;
  /** The sessions that could be meant, when `session` is only the likeliest. See `requireOneSession`. */
  candidates?: Located['candidates'];
}

export type SessionScope = InSession<Scope>;

async function resolve(env: Env, caller: Caller, hints: Hints, infersSession: boolean): Promise<Scope> {
  const cwd = validate(Directory.optional(), hints.cwd || undefined, 'directory');
  const session = validate(SessionId.optional(), hints.session || undefined, 'session id');
  const user = validate(UserId.optional(), hints.user || undefined, 'end user');
  const named = validate(ProjectName.optional(), hints.project, 'project name');
  const fallback = soleProjectOf(caller) ?? (env.SHEAF_PROJECT || 'default');
  const located = await spaceObject(env, caller.space).locate({
    person: caller.person,
    user,
    project: named,
    session,
    cwd,
    fallback,
    infersSession,
    idleMs: idleMs(env),
    allowed: caller.grant.projects ?? undefined,
  });
  checkProject(caller, located.home);

  // A program that names a project and no session is not bound by what some agent in that folder switched to.
  const followsSwitch = session !== undefined || hints.overMcp === true;
  // The switch may have been made with a wider token of the same person.
  const switchedTo = followsSwitch ? located.switchedTo : undefined;
  const isSwitched = switchedTo !== undefined && mayOpen(caller, switchedTo);
  return {
    ...caller,
    env,
    user,
    isAdmin: may(caller, 'admin') && !user,
    cwd,
    branch: validate(BranchName.optional(), hints.branch || undefined, 'branch'),
    checkout: hints.checkout,
    overMcp: hints.overMcp,
    project: isSwitched ? switchedTo : located.home,
    session: located.session,
    isSwitched,
    isSessionGuessed: !followsSwitch || located.candidates !== undefined,
    isBriefed: located.isBriefed,
    isPrivate: located.isPrivate,
    sessionCwd: located.sessionCwd,
    offFolders: located.offFolders,
    candidates: located.candidates,
  };
}

/** The scope of a request, with a session only if one was sent. It costs one call to the Space. */
export function resolveScope(env: Env, caller: Caller, hints: Hints): Promise<Scope> {
  return resolve(env, caller, hints, false);
}

/** The same, with the session sent, else the caller's latest in that directory, else a new one. */
export function resolveSessionScope(env: Env, caller: Caller, hints: Hints): Promise<SessionScope> {
  return resolve(env, caller, hints, true) as Promise<SessionScope>;
}

/** For what ends or switches a session, and so must not act on a guess. */
export function requireOneSession({ candidates }: Scope): void {
  if (!candidates) return;
  const listed = candidates.slice(0, 10).map(({ id, cwd, activeAt }) => {
    const minutes = Math.round((Date.now() - activeAt) / 60_000);
    return `${id} (${cwd ? `in ${cwd}, ` : ''}active ${minutes} min ago)`;
  });
  throw new SheafError(
    'conflict',
    `${candidates.length} sessions could be meant: ${listed.join('; ')}. Call again with "session" set to yours.`,
  );
}

/** The project that a name leads to, if the caller may open it. */
export async function resolveProject(env: Env, caller: Caller, name: string): Promise<string> {
  const [project = name] = await spaceObject(env, caller.space).resolve([name]);
  checkProject(caller, project);
  return project;
}

/** Refuses a name that leads to no project of the caller's. Only an unexpected name costs a call. */
export async function checkProjectName(env: Env, caller: Caller, name: string): Promise<void> {
  if (!mayOpen(caller, name)) await resolveProject(env, caller, name);
}
