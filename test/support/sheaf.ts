import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { scratchFolder } from './folders';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli/main.js');

/** Nothing listens here, so a test that sets up no provider can't reach a real one. */
const NOWHERE = 'http://127.0.0.1:1';

type Settings = Record<string, string | undefined>;
type RunOptions = { cwd?: string; input?: string; env?: Settings };
type FetchOptions = { body?: unknown; headers?: Record<string, string>; method?: string };

/** The built product, or the build at `cli`, with a data folder and a port of its own. Call `stop` when done.
 * `wrapper` gives a program to run each command through. */
export function installation(
  settings: Settings = {},
  cli = CLI,
  wrapper: (cwd: string) => string[] = () => [],
) {
  const home = scratchFolder();
  const person = settings.HOME ?? scratchFolder();
  const env: Settings & { HOME: string } = {
    PATH: process.env.PATH,
    HOME: person,
    // Windows ignores HOME, and a test must not reach the real profile.
    ...(process.platform === 'win32' && { USERPROFILE: person }),
    SHEAF_HOME: home,
    SHEAF_PORT: '0',
    SHEAF_ANTHROPIC_URL: NOWHERE,
    SHEAF_OPENAI_URL: NOWHERE,
    SHEAF_EMBEDDING_MODEL: 'none',
    ...settings,
  };

  /** Runs `sheaf ARGS`, and resolves to its status and output whether or not it fails. */
  const run = (args: string[], { cwd = env.HOME, input = '', env: extra = {} }: RunOptions = {}) =>
    new Promise<{ status: number | string; stdout: string; stderr: string }>((resolve) => {
      const options = { cwd, env: { ...env, ...extra }, maxBuffer: 1 << 28 };
      const [program = '', ...words] = [...wrapper(cwd), process.execPath, cli, ...args];
      const child = execFile(program, words, options, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr }),
      );
      child.stdin?.on('error', () => {}).end(input);
    });

  /** What a command that must succeed prints. */
  const text = async (args: string[], options?: RunOptions) => {
    const { status, stdout, stderr } = await run(args, options);
    if (status !== 0) throw new Error(`sheaf ${args.join(' ')} exited with ${status}: ${stderr}`);
    return stdout.trimEnd();
  };

  const sheaf = {
    home,
    env,
    url: '',
    run,
    text,
    json: async (args: string[], options?: RunOptions) =>
      JSON.parse(await text([...args, '--json'], options)),
    token: () => env.SHEAF_TOKEN ?? readFileSync(join(home, 'token'), 'utf8').trim(),

    /** Runs `sheaf up`, and returns what it prints. */
    async up(folder = env.HOME, ...flags: string[]) {
      const started = await sheaf.json(['up', folder, ...flags]);
      sheaf.url = started.url;
      return started;
    },

    /** Calls the server with the owner's token. A body that is no string is sent as JSON. */
    fetch: (
      path: string,
      { body, headers, method = body === undefined ? 'GET' : 'POST' }: FetchOptions = {},
    ) =>
      fetch(sheaf.url + path, {
        method,
        headers: { authorization: `Bearer ${sheaf.token()}`, ...headers },
        body: typeof body === 'string' ? body : JSON.stringify(body),
      }),

    /** The text of a tool's reply over the API. */
    async tool(project: string, name: string, args: object): Promise<string> {
      const reply = await (await sheaf.fetch(`/api/projects/${project}/tools/${name}`, { body: args }))
        .text()
        .then(JSON.parse);
      if (reply.error) throw new Error(reply.error.message);
      return reply.text;
    },

    /** A real MCP client of the newest generation. `ask` gives the text of a call. */
    async mcp(mcpUrl: string, headers: Record<string, string> = {}) {
      const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } });
      const requestInit = { headers: { authorization: `Bearer ${sheaf.token()}`, ...headers } };
      await client.connect(new StreamableHTTPClientTransport(new URL(mcpUrl), { requestInit }));
      const ask = async (name: string, args: Record<string, unknown>) =>
        ((await client.callTool({ name, arguments: args })).content[0] as { text: string }).text;
      return { client, ask };
    },

    stop: () => run(['stop']),
  };
  return sheaf;
}
