import type { Env } from '../platform/env';
import { objectNamed } from '../platform/objects';
import type { Project } from './project';

export function projectObject(env: Env, space: string, project: string): DurableObjectStub<Project> {
  return objectNamed<Project>(env.PROJECT, space, project);
}
