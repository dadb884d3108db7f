import { inAppData, inHome } from '../folders';
import type { Host } from '../host';
import { type Spelling, serverPart } from '../parts/server';

const spelling: Spelling = {
  under: ['mcpServers'],
  // It starts servers in a folder of its own, which is nobody's project.
  stdio: (command, args) => ({ command, args: [...args, inHome()] }),
};

export const claudeDesktop: Host = {
  name: 'claude-desktop',
  title: 'Claude Desktop',
  traces: () => [inAppData('Claude')],
  userParts: () => [serverPart(inAppData('Claude', 'claude_desktop_config.json'), spelling)],
  afterwards:
    'Quit Claude Desktop and open it again. It has no folder, so ask it to switch to a project by name.',
};
