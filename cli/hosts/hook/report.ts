import { appendFileSync, existsSync } from 'node:fs';
import { homePath, prepareLog } from '../../home/home';

/** Hosts hide a hook's stderr when it exits 0, so `doctor` reads the log. */
export function report(problem: string): void {
  console.error(`sheaf: ${problem}`);
  try {
    const line = `${new Date().toISOString()} ${problem.replaceAll('\n', ' ')}\n`;
    if (existsSync(homePath())) appendFileSync(prepareLog('hooks'), line, { mode: 0o600 });
  } catch {
    // A full or read-only disk must not fail the hook either.
  }
}
