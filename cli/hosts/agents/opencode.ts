import { join } from 'node:path';
import { isRecord } from '../files/settings';
import { existingOr, inConfig } from '../folders';
import type { Host, HostPart } from '../host';
import { passagePart } from '../parts/passage';
import { bearer, type Spelling, serverPart } from '../parts/server';

const spelling: Spelling = {
  // Version 2 nests its servers, and still reads the older form.
  under(settings) {
    const servers = settings.get(['mcp', 'servers']);
    const isNested = isRecord(servers) && typeof servers.type !== 'string';
    return isNested && !settings.get(['mcp', 'sheaf']) ? ['mcp', 'servers'] : ['mcp'];
  },
  stdio: (command, args) => ({ type: 'local', command: [command, ...args] }),
  http: (url, token) => ({ type: 'remote', url, headers: bearer(token ?? '{env:SHEAF_TOKEN}') }),
};

function serverIn(folder: string): HostPart {
  return serverPart(existingOr(join(folder, 'opencode.json'), join(folder, 'opencode.jsonc')), spelling);
}

export const opencode: Host = {
  name: 'opencode',
  title: 'OpenCode',
  program: 'opencode',
  traces: () => [inConfig('opencode')],
  userParts: () => [serverIn(inConfig('opencode'))],
  projectParts: (root) => [serverIn(root), passagePart(join(root, 'AGENTS.md'))],
  afterwards: 'Start a new OpenCode session.',
};
