import { join } from 'node:path';
import { inHome } from '../folders';
import type { Host } from '../host';
import { passagePart } from '../parts/passage';
import { bearer, type Spelling, serverPart, tokenVariable } from '../parts/server';

const spelling: Spelling = {
  under: ['mcpServers'],
  http: (url, token) => ({ url, headers: bearer(token ?? tokenVariable('env:')) }),
};

export const cursor: Host = {
  name: 'cursor',
  title: 'Cursor',
  program: 'cursor',
  traces: () => [inHome('.cursor')],
  userParts: () => [serverPart(inHome('.cursor', 'mcp.json'), spelling)],
  projectParts: (root) => [
    serverPart(join(root, '.cursor/mcp.json'), spelling),
    passagePart(join(root, 'AGENTS.md')),
  ],
  afterwards: 'Restart Cursor, and check that sheaf is enabled in its MCP settings.',
};
