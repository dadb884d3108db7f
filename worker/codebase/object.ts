import type { Env } from '../platform/env';
import { objectNamed } from '../platform/objects';
import type { Codebase } from './codebase';

export function codebaseObject(env: Env, space: string, project: string): DurableObjectStub<Codebase> {
  return objectNamed<Codebase>(env.CODEBASE, space, project);
}
