import { join } from 'node:path';
import { Draft } from '../files/draft';
import { JsonSettings } from '../files/json';
import type { Settings } from '../files/settings';
import { inHome } from '../folders';
import type { Host, HostPart } from '../host';
import { hooksPart } from '../parts/hooks';
import { type BaseUrlSetting, proxyPart } from '../parts/proxy';
import { bearer, type Spelling, serverPart, tokenVariable } from '../parts/server';

const BASE_URL = ['env', 'ANTHROPIC_BASE_URL'];

const spelling: Spelling = {
  under: ['mcpServers'],
  stdio: (command, args) => ({ type: 'stdio', command, args }),
  http: (url, token) => ({ type: 'http', url, headers: bearer(token ?? tokenVariable()) }),
  // Otherwise the model must search for these tools before it can call one, while grep is at hand.
  defaults: { alwaysLoad: true },
};

function ours(settings: Settings): string | undefined {
  const url = String(settings.get(BASE_URL));
  return /\/k\/sheaf_[^/]+$/.test(url) ? url : undefined;
}

const baseUrl: BaseUrlSetting = {
  ours,
  rival: (settings) => (settings.get(BASE_URL) && !ours(settings) ? BASE_URL.join('.') : undefined),
  set: (settings, url) => settings.set(BASE_URL, url),
  unset: (settings) => settings.remove(BASE_URL),
  upstreamVariable: 'SHEAF_ANTHROPIC_URL',
  keyVariable: 'ANTHROPIC_API_KEY',
};

function folder(): string {
  return process.env.CLAUDE_CONFIG_DIR || inHome('.claude');
}

function stateFile(): string {
  return join(process.env.CLAUDE_CONFIG_DIR || inHome(), '.claude.json');
}

// Claude Code shows the model all of the server's instructions, so it needs no passage.
function partsIn(servers: string, shared: string, personal: string): HostPart[] {
  return [serverPart(servers, spelling), hooksPart(shared, 'claude-code'), proxyPart(personal, baseUrl)];
}

export const claudeCode: Host = {
  name: 'claude-code',
  title: 'Claude Code',
  program: 'claude',
  traces: () => [folder(), stateFile()],
  userParts: () => partsIn(stateFile(), join(folder(), 'settings.json'), join(folder(), 'settings.json')),
  projectParts: (root) =>
    partsIn(
      join(root, '.mcp.json'),
      join(root, '.claude/settings.json'),
      join(root, '.claude/settings.local.json'),
    ),
  afterwards: 'Start a new Claude Code session. `/mcp` there lists sheaf.',
  obstacle() {
    const draft = new Draft(join(folder(), 'settings.json'));
    const fix = `Remove disableAllHooks from ${draft.path}.`;
    return new JsonSettings(draft).get(['disableAllHooks'])
      ? { fault: 'all hooks are disabled', fix }
      : undefined;
  },
};
