/**
 * The test of whether work that starts now has had `ms`. It counts only once the process has used that much
 * CPU time too, so that a file is never taken for a hang because the machine was busy or asleep.
 */
export function deadlineIn(ms: number): () => boolean {
  const end = performance.now() + ms;
  const before = process.cpuUsage();
  return () => performance.now() > end && process.cpuUsage(before).user > ms * 1000;
}
