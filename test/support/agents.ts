import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { CODEX_WAITS_FOR_SHEAF, codexProvider } from '../../bench/agent/agents';
import { Draft } from '../../cli/hosts/files/draft';
import { TomlSettings } from '../../cli/hosts/files/toml';
import { runProgram } from './programs';
import type { MockProvider } from './provider';

/** Only for tests inside `isolated`. The agents know of Sheaf only what `install` wrote in `home`. */
export function realAgents(home: string, provider: MockProvider) {
  if (!process.env.TEST_IS_ISOLATED) throw new Error('A real agent runs only inside isolated().');
  const env = { PATH: process.env.PATH, HOME: home, ANTHROPIC_API_KEY: 'made-up', OPENAI_API_KEY: 'made-up' };

  /** The model requests that one run made. */
  async function run(program: string, args: string[], cwd: string, extra = {}) {
    const first = provider.requests.length;
    const { status, stdout, stderr } = await runProgram(program, args, {
      cwd,
      env: { ...env, ...extra },
      timeout: 100_000,
    });
    if (status !== 0) throw new Error(`${program} exited with ${status}: ${stdout}${stderr}`);
    return { output: stdout, requests: provider.requests.slice(first).filter(({ format }) => format) };
  }

  return {
    /** With `proxied`, the base URL is left to the installed settings. */
    claude: (cwd: string, prompt: string, { proxied = false, resume = false } = {}) =>
      run(
        'claude',
        ['-p', prompt, ...(resume ? ['--continue'] : [])],
        cwd,
        proxied ? {} : { ANTHROPIC_BASE_URL: provider.url },
      ),

    codex: (cwd: string, prompt: string, { proxied = false, resume = false } = {}) =>
      run(
        'codex',
        [
          ...(proxied ? [] : codexProvider(`${provider.url}/v1`)),
          ...CODEX_WAITS_FOR_SHEAF,
          'exec',
          ...(resume ? ['resume', '--last'] : []),
          prompt,
        ],
        cwd,
      ),

    /** Does what a person does in `/hooks`: records the hash that Codex gives each hook as trusted. */
    async approveCodexHooks() {
      const server = spawn('codex', ['app-server'], { cwd: home, env, stdio: ['pipe', 'pipe', 'ignore'] });
      const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
      send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
      for await (const line of createInterface(server.stdout)) {
        const { id, result } = JSON.parse(line);
        if (id === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [home] } });
        if (id !== 2) continue;
        const config = new Draft(join(home, '.codex/config.toml'));
        for (const { key, currentHash } of result.data[0].hooks) {
          new TomlSettings(config).set(['hooks', 'state', key], { trusted_hash: currentHash });
        }
        config.save();
        server.stdin.end();
      }
    },
  };
}
