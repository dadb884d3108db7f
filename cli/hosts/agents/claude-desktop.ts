import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inAppData, inHome } from '../folders';
import type { Host } from '../host';
import { type Spelling, serverPart } from '../parts/server';

const spelling: Spelling = {
  under: ['mcpServers'],
  // It starts servers in a folder of its own, which is nobody's project.
  stdio: (command, args) => ({ command, args: [...args, inHome()] }),
};

const FILE = 'claude_desktop_config.json';

/**
 * The usual Windows build is a package, which has a private copy of AppData. It reads the real file only while it
 * has none of its own, so a new private one would hide the person's other servers.
 */
export function findDesktopSettings(usual: string, localAppData: string | undefined): string {
  const packages = localAppData && join(localAppData, 'Packages');
  if (!packages || !existsSync(packages)) return usual;
  const packaged = readdirSync(packages)
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name, 'LocalCache', 'Roaming', 'Claude', FILE));
  return [...packaged, usual].find((path) => existsSync(path)) ?? packaged[0] ?? usual;
}

function findSettings(): string {
  const localAppData = process.platform === 'win32' ? process.env.LOCALAPPDATA : undefined;
  return findDesktopSettings(inAppData('Claude', FILE), localAppData);
}

export const claudeDesktop: Host = {
  name: 'claude-desktop',
  title: 'Claude Desktop',
  traces: () => [dirname(findSettings())],
  userParts: () => [serverPart(findSettings(), spelling)],
  afterwards:
    'Quit Claude Desktop and open it again. It has no folder, so ask it to switch to a project by name.',
};
