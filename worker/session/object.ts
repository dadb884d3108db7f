import type { Env } from '../platform/env';
import { objectNamed } from '../platform/objects';
import type { Session } from './session';

export function sessionObject(
  env: Env,
  space: string,
  holder: string,
  session: string,
): DurableObjectStub<Session> {
  return objectNamed<Session>(env.SESSION, space, holder, session);
}
