import { spawn } from 'node:child_process';

/** The bytes that git prints in `folder` when given `input`, or nothing if it fails or is not installed. */
export function gitBytes(folder: string, args: string[], input?: string): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const child = spawn('git', args, {
      cwd: folder,
      // Sheaf only reads, and must never hold index.lock against the user's own commands.
      env: { ...process.env, GIT_OPTIONAL_LOCKS: '0' },
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'ignore'],
      windowsHide: true,
    });
    const chunks: Buffer[] = [];
    child.stdin?.on('error', () => resolve(undefined)).end(input);
    child.stdout?.on('data', (chunk: Buffer) => chunks.push(chunk));
    child.once('error', () => resolve(undefined));
    child.once('close', (status) => resolve(status === 0 ? Buffer.concat(chunks) : undefined));
  });
}

/** What git prints in `folder`, or nothing if it fails or is not installed. */
export async function git(folder: string, ...args: string[]): Promise<string | undefined> {
  return (await gitBytes(folder, args))?.toString().replace(/\n$/, '');
}
