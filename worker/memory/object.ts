import type { Env } from '../platform/env';
import { objectNamed } from '../platform/objects';
import type { Backfill } from './backfill';

export function backfillObject(env: Env, space: string, project: string): DurableObjectStub<Backfill> {
  return objectNamed<Backfill>(env.BACKFILL, space, project);
}
