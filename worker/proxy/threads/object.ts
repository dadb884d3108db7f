import type { Env } from '../../platform/env';
import { objectNamed } from '../../platform/objects';
import type { Threads } from './threads';

export function threadsObject(env: Env, space: string, shard: number): DurableObjectStub<Threads> {
  return objectNamed<Threads>(env.THREADS, space, String(shard));
}
