import { execFile } from 'node:child_process';

export interface Finished {
  status: number | string;
  stdout: string;
  stderr: string;
}

interface Options {
  cwd?: string;
  /** The whole environment: nothing is inherited. */
  env: NodeJS.ProcessEnv;
  timeout?: number;
}

/** Runs a program with empty input, and resolves whether or not it fails. */
export function runProgram(program: string, args: string[], options: Options): Promise<Finished> {
  return new Promise((resolve) => {
    const child = execFile(program, args, { ...options, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({
        status: error ? (error.code ?? error.signal ?? 1) : 0,
        stdout,
        stderr: stderr || (error?.message ?? ''),
      }),
    );
    child.stdin?.on('error', () => {}).end();
  });
}
