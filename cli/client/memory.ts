import type { MemoryStatus } from '../../worker/core/memory';
import type { ProjectClient } from './project';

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
