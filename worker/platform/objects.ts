import type { Keyring } from '../access/keyring';
import type { Codebase } from '../codebase/codebase';
import type { Backfill } from '../memory/backfill';
import type { Project } from '../project/project';
import type { Threads } from '../proxy/threads/threads';
import type { Session } from '../session/session';
import type { Space } from '../space/space';
import type { Env } from './env';

// An object's name is a storage format: change one and its data is out of reach.
// Each starts with the space, so no request can name another space's object.
const nameOf = (...parts: string[]): string => JSON.stringify(parts);

/** The one object that belongs to no space: it says which space a token opens. */
export function keyringObject(env: Env): DurableObjectStub<Keyring> {
  return env.KEYRING.getByName('keyring');
}

export function spaceObject(env: Env, space: string): DurableObjectStub<Space> {
  return env.SPACE.getByName(nameOf(space));
}

export function projectObject(env: Env, space: string, project: string): DurableObjectStub<Project> {
  return env.PROJECT.getByName(nameOf(space, project));
}

export function codebaseObject(env: Env, space: string, project: string): DurableObjectStub<Codebase> {
  return env.CODEBASE.getByName(nameOf(space, project));
}

export function backfillObject(env: Env, space: string, project: string): DurableObjectStub<Backfill> {
  return env.BACKFILL.getByName(nameOf(space, project));
}

export function sessionObject(
  env: Env,
  space: string,
  person: string,
  session: string,
): DurableObjectStub<Session> {
  return env.SESSION.getByName(nameOf(space, person, session));
}

export function threadsObject(env: Env, space: string, shard: number): DurableObjectStub<Threads> {
  return env.THREADS.getByName(nameOf(space, String(shard)));
}
