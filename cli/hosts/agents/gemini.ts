import { join } from 'node:path';
import { inHome } from '../folders';
import type { Host } from '../host';
import { bearer, type Spelling, serverPart, tokenVariable } from '../parts/server';

const spelling: Spelling = {
  under: ['mcpServers'],
  http: (url, token) => ({ httpUrl: url, headers: bearer(token ?? tokenVariable()) }),
};

export const gemini: Host = {
  name: 'gemini',
  title: 'Gemini CLI',
  program: 'gemini',
  traces: () => [inHome('.gemini')],
  userParts: () => [serverPart(inHome('.gemini', 'settings.json'), spelling)],
  projectParts: (root) => [serverPart(join(root, '.gemini/settings.json'), spelling)],
  afterwards: 'Start a new Gemini CLI session. `/mcp` there lists sheaf.',
};
