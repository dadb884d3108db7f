import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { inConfig, inHome } from '../folders';
import type { Host } from '../host';
import { bearer, type Spelling, serverPart, tokenVariable } from '../parts/server';

const spelling: Spelling = {
  under: ['mcpServers'],
  http: (url, token) => ({ serverUrl: url, headers: bearer(token ?? tokenVariable('env:')) }),
};

/** Newer versions are called Devin Desktop, and have a folder of that name. */
function folders(): string[] {
  return [inHome('.codeium', 'windsurf'), inConfig('devin')];
}

export const windsurf: Host = {
  name: 'windsurf',
  title: 'Windsurf',
  program: 'windsurf',
  traces: folders,
  userParts() {
    const present = folders().filter((folder) => existsSync(folder));
    const chosen = present.length > 0 ? present : folders().slice(0, 1);
    return chosen.map((folder) => serverPart(join(folder, 'mcp_config.json'), spelling));
  },
  afterwards: 'Restart Windsurf.',
};
