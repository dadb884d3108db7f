import type { Env } from '../platform/env';
import { objectNamed } from '../platform/objects';
import type { Space } from './space';

export function spaceObject(env: Env, space: string): DurableObjectStub<Space> {
  return objectNamed<Space>(env.SPACE, space);
}
