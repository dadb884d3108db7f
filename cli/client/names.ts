import type { ProjectNames } from '../../worker/core/project-names';
import { request, type Server } from './connection';
import type { ProjectClient } from './project';

export function fetchNames(project: ProjectClient, signal?: AbortSignal): Promise<ProjectNames> {
  return project.request('GET', '/names', { signal });
}

export function announceRemote(
  project: ProjectClient,
  remote: string,
  signal?: AbortSignal,
): Promise<ProjectNames> {
  return project.request('POST', '/names', { json: { remote }, signal });
}

/** Returns the name that the project has afterwards. A large one takes several requests. */
export async function moveProject(from: ProjectClient, to: string, way: 'rename' | 'merge'): Promise<string> {
  for (;;) {
    const moved = await from.request<{ done: boolean; project: string }>('POST', `/${way}`, { json: { to } });
    if (moved.done) return moved.project;
  }
}

export async function listProjectsUsedAt(server: Server, root: string): Promise<string[]> {
  const path = `/folder?${new URLSearchParams({ root })}`;
  return (await request<{ projects: string[] }>(server, 'GET', path)).projects;
}
