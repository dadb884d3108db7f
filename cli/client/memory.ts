import type {
  Forgetting,
  Forgotten,
  MemoryHistory,
  MemoryStatus,
  Restored,
  ShownMemory,
} from '../../worker/core/memory';
import type { ProjectClient } from './project';

export async function listMemories(
  project: ProjectClient,
  filter: Record<string, string>,
): Promise<ShownMemory[]> {
  const path = `/memories?${new URLSearchParams(filter)}`;
  return (await project.request<{ memories: ShownMemory[] }>('GET', path)).memories;
}

export function fetchMemoryHistory(project: ProjectClient, id: string): Promise<MemoryHistory> {
  return project.request('GET', `/memories/${encodeURIComponent(id)}`);
}

export function forgetMemories(project: ProjectClient, which: Forgetting): Promise<Forgotten> {
  return project.request('POST', '/memories/forget', { json: which });
}

export function restoreMemory(project: ProjectClient, id: string): Promise<Restored> {
  return project.request('POST', `/memories/${encodeURIComponent(id)}/restore`);
}

export function fetchMemoryStatus(project: ProjectClient, signal?: AbortSignal): Promise<MemoryStatus> {
  return project.request('GET', '/memory/status', { signal });
}

/** Resolves when all of a project's memory is embedded, or with `stalled` when it can't be. */
export async function untilEmbedded(
  project: ProjectClient,
  onProgress?: (status: MemoryStatus) => void,
): Promise<MemoryStatus> {
  for (;;) {
    const status = await project.request<MemoryStatus>('GET', '/memory/status?wait');
    if (status.pending === 0 || status.stalled) return status;
    onProgress?.(status);
  }
}
