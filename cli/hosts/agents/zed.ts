import { join } from 'node:path';
import { inAppData, inConfig, inHome } from '../folders';
import type { Host } from '../host';
import { passagePart } from '../parts/passage';
import { bearer, type Spelling, serverPart } from '../parts/server';

const spelling: Spelling = {
  under: ['context_servers'],
  // Zed expands no variables here. With no header, it signs in.
  http: (url, token) => (token ? { url, headers: bearer(token) } : { url }),
};

function folder(): string {
  if (process.platform === 'win32') return inAppData('Zed');
  return process.platform === 'darwin' ? inHome('.config', 'zed') : inConfig('zed');
}

export const zed: Host = {
  name: 'zed',
  title: 'Zed',
  program: 'zed',
  traces: () => [folder()],
  userParts: () => [serverPart(join(folder(), 'settings.json'), spelling)],
  projectParts: (root) => [
    serverPart(join(root, '.zed/settings.json'), spelling),
    passagePart(join(root, 'AGENTS.md')),
  ],
  afterwards: "Check that sheaf is active in the settings of Zed's Agent Panel.",
};
