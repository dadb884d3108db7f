import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** What git prints in `folder`, or nothing if it fails or is not installed. */
export async function git(folder: string, ...args: string[]): Promise<string | undefined> {
  try {
    const { stdout } = await promisify(execFile)('git', args, {
      cwd: folder,
      maxBuffer: 1 << 28,
      windowsHide: true,
    });
    return stdout.replace(/\n$/, '');
  } catch {
    return undefined;
  }
}
