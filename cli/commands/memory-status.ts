import { counted, grouped } from '../../worker/core/counts';
import { messageOf, SheafError } from '../../worker/core/errors';
import { formatBytes } from '../../worker/core/limits';
import type { MemoryStatus } from '../../worker/core/memory';
import { fetchMemoryStatus, untilEmbedded } from '../client/memory';
import type { ProjectClient } from '../client/project';
import { withProgress } from '../system/terminal/progress';

/** One line on what is stored and how it is searched. */
function describeMemory({ memories, pending, model, search, reason, download }: MemoryStatus): string {
  const count = counted(memories, 'memory', 'memories');
  const progress = download?.total
    ? ` ${formatBytes(download.received)} of ${formatBytes(download.total)}`
    : '';
  if (search === 'keyword') return `${count}, searched by keyword only. ${reason}${progress}`;
  const waiting = pending > 0 ? `, ${grouped(pending)} still to embed` : '';
  return `${count}, searched by keyword and with ${model}${waiting}`;
}

/** Does not throw when the database is down, so that `sheaf status` can still show its other sections. */
export async function tryMemoryStatus(
  project: ProjectClient,
): Promise<{ status: MemoryStatus | null; text: string }> {
  try {
    const status = await fetchMemoryStatus(project);
    return { status, text: describeMemory(status) };
  } catch (error) {
    return { status: null, text: messageOf(error) };
  }
}

/** Waits until all is embedded, with progress on a terminal. Throws when the embedder is failing. */
export async function waitShowingProgress(project: ProjectClient): Promise<void> {
  const status = await withProgress((show) => untilEmbedded(project, (now) => show(describeMemory(now))));
  if (status.pending === 0) return;
  throw new SheafError(
    'unavailable',
    `All is stored and found by keyword, but not yet embedded. ${status.reason}`,
  );
}
