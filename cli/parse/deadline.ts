/**
 * The test of whether work that starts now has had `ms`. It counts only once the process has used that much
 * CPU time too, so that a file is never taken for a hang because the machine was busy or asleep.
 */
export function deadlineIn(ms: number): () => boolean {
  const start = performance.now();
  // Asking for the CPU time costs more than parsing a small file, so only slow work does it.
  const grace = ms / 100;
  let before: NodeJS.CpuUsage | undefined;
  return () => {
    const elapsed = performance.now() - start;
    if (elapsed > grace) before ??= process.cpuUsage();
    return elapsed > ms && process.cpuUsage(before).user > (ms - grace) * 1000;
  };
}
