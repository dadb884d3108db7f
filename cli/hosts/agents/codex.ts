import { join } from 'node:path';
import { Draft } from '../files/draft';
import { JsonSettings } from '../files/json';
import { TomlSettings } from '../files/toml';
import { inHome } from '../folders';
import type { Host, HostPart } from '../host';
import { hooksPart, ourHooks } from '../parts/hooks';
import { passagePart } from '../parts/passage';
import { type BaseUrlSetting, proxyPart } from '../parts/proxy';
import { bearer, type Spelling, serverPart } from '../parts/server';

const CHOSEN = ['model_provider'];
const PROVIDER = ['model_providers', 'sheaf'];
const APPROVAL = "Approve Sheaf's hooks with `/hooks` in Codex. Until then it skips them without a word.";

/** Codex asks before any tool that writes. These write only to Sheaf's memory, so `edit` is not among them. */
const MEMORY_TOOLS = ['save_context', 'end_session', 'switch_project'];

const spelling: Spelling = {
  under: ['mcp_servers'],
  http: (url, token) =>
    token ? { url, http_headers: bearer(token) } : { url, bearer_token_env_var: 'SHEAF_TOKEN' },
  defaults: { tools: Object.fromEntries(MEMORY_TOOLS.map((name) => [name, { approval_mode: 'approve' }])) },
};

// A provider of its own, because the built-in one tries a WebSocket first.
const baseUrl: BaseUrlSetting = {
  ours: (settings) => settings.get([...PROVIDER, 'base_url']) as string | undefined,
  rival(settings) {
    if (settings.get(['openai_base_url'])) return 'openai_base_url';
    return (settings.get(CHOSEN) ?? 'sheaf') === 'sheaf' ? undefined : 'model_provider';
  },
  set(settings, url) {
    settings.set(CHOSEN, 'sheaf');
    settings.set(PROVIDER, { name: 'Sheaf', base_url: `${url}/v1`, env_key: 'OPENAI_API_KEY' });
  },
  unset(settings) {
    settings.remove(PROVIDER);
    if (settings.get(CHOSEN) === 'sheaf') settings.remove(CHOSEN);
  },
  upstreamVariable: 'SHEAF_OPENAI_URL',
  keyVariable: 'OPENAI_API_KEY',
};

function folderOf(root?: string): string {
  return root ? join(root, '.codex') : process.env.CODEX_HOME || inHome('.codex');
}

function partsIn(root?: string): HostPart[] {
  return [
    serverPart(join(folderOf(root), 'config.toml'), spelling),
    hooksPart(join(folderOf(root), 'hooks.json'), 'codex', [APPROVAL]),
    passagePart(join(root ?? folderOf(), 'AGENTS.md')),
  ];
}

/** Codex records an approval under the hook's file, event and position. */
function awaitsApproval(root?: string): boolean {
  const hooks = new Draft(join(folderOf(root), 'hooks.json'));
  const config = new TomlSettings(new Draft(join(folderOf(), 'config.toml')));
  return ourHooks(new JsonSettings(hooks), 'SessionStart').some(({ group, index }) =>
    [hooks.path, hooks.target].every(
      (path) => !config.get(['hooks', 'state', `${path}:session_start:${group}:${index}`, 'trusted_hash']),
    ),
  );
}

export const codex: Host = {
  name: 'codex',
  title: 'Codex',
  program: 'codex',
  traces: () => [folderOf()],
  // Codex takes a provider only from the user's own settings.
  userParts: () => [proxyPart(join(folderOf(), 'config.toml'), baseUrl), ...partsIn()],
  projectParts: partsIn,
  afterwards: 'Start a new Codex session. `/mcp` there lists sheaf.',
  obstacle: (root) =>
    awaitsApproval(root) ? { fault: 'its hooks are not approved', fix: APPROVAL } : undefined,
};
