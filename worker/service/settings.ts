import { codebaseObject } from '../codebase/object';
import type { ProjectSettings, SettingsChange } from '../core/project-settings';
import type { Env } from '../platform/env';
import { projectObject } from '../project/object';

/** The one way to change a project's settings, since its Codebase has a copy of those about source. */
export async function changeSettings(
  { env, space, project }: { env: Env; space: string; project: string },
  change: SettingsChange,
): Promise<ProjectSettings> {
  const settings = await projectObject(env, space, project).changeSettings(change);
  await codebaseObject(env, space, project).configure(settings);
  return settings;
}
