import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { messageOf, SheafError } from '../../worker/core/errors';
import { packageFile } from '../system/package-files';

interface WranglerRun {
  ok: boolean;
  stdout: string;
  stderr: string;
}

interface RunOptions {
  /** Lets the person see it and, on a terminal, answer its questions. */
  shown?: boolean;
  input?: string;
}

const isWindows = process.platform === 'win32';

/** SHEAF_WRANGLER, else the person's own, else the version that Sheaf is built with. */
function commandLine(): string[] {
  const named = process.env.SHEAF_WRANGLER;
  if (named) return /\.[cm]?js$/.test(named) ? [process.execPath, named] : [named];
  const file = isWindows ? 'wrangler.cmd' : 'wrangler';
  if ((process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, file)))) {
    return [file];
  }
  const own = packageFile('node_modules/wrangler/bin/wrangler.js');
  if (existsSync(own)) return [process.execPath, own];
  const { devDependencies } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));
  return [isWindows ? 'npx.cmd' : 'npx', '--yes', `wrangler@${devDependencies.wrangler}`];
}

/** Wrangler, run in one folder. Secrets reach it on stdin alone, never as arguments, variables or files. */
export class Wrangler {
  /** The id of the Cloudflare account to act in. */
  account: string | undefined;
  readonly #folder: string;
  readonly #report: string;

  constructor(folder: string) {
    this.#folder = folder;
    this.#report = join(folder, 'report.jsonl');
  }

  async run(args: string[], { shown = false, input }: RunOptions = {}): Promise<WranglerRun> {
    const [program = '', ...leading] = commandLine();
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('SHEAF_'));
    const isLive = shown && process.stdin.isTTY && process.stderr.isTTY;
    const child = spawn(program, [...leading, ...args], {
      cwd: this.#folder,
      env: {
        WRANGLER_SEND_METRICS: 'false',
        WRANGLER_HIDE_BANNER: 'true',
        ...Object.fromEntries(inherited),
        ...(this.account && { CLOUDFLARE_ACCOUNT_ID: this.account }),
        WRANGLER_OUTPUT_FILE_PATH: this.#report,
      },
      stdio: isLive ? ['inherit', 2, 2] : 'pipe',
      shell: program.endsWith('.cmd'),
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name]?.setEncoding('utf8').on('data', (text: string) => {
        output[name] += text;
        if (shown) process.stderr.write(text);
      });
    }
    child.stdin?.on('error', () => {}).end(input);
    const [status] = await once(child, 'close').catch((error: unknown) => {
      throw new SheafError(
        'unavailable',
        `Can't run ${program} (${messageOf(error)}). Install wrangler, or set SHEAF_WRANGLER to its path.`,
      );
    });
    return { ok: status === 0, ...output };
  }

  /** Like `run`, and throws unless it succeeds. */
  async require(args: string[], options: RunOptions = {}): Promise<WranglerRun> {
    const result = await this.run(args, options);
    if (result.ok) return result;
    if (!options.shown) process.stderr.write(result.stderr);
    throw new SheafError(
      'unavailable',
      `\`wrangler ${args.join(' ')}\` failed, as it says above. Put that right and run \`sheaf deploy\` again.`,
    );
  }

  /** The URL that a deploy reported. */
  deployedUrl({ stdout }: WranglerRun): string | undefined {
    const lines = existsSync(this.#report) ? readFileSync(this.#report, 'utf8').split('\n') : [];
    const entries = lines.filter(Boolean).map((line): { targets?: string[] } => JSON.parse(line));
    const reported = entries.flatMap(({ targets }) => targets ?? []).find((url) => /^https?:/.test(url));
    return reported ?? /^\s+(https?:\/\/\S+)\s*$/m.exec(stdout)?.[1];
  }
}
