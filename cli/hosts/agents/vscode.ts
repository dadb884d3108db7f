import { join } from 'node:path';
import { inAppData } from '../folders';
import type { Host } from '../host';
import { passagePart } from '../parts/passage';
import { bearer, type Spelling, serverPart, tokenVariable } from '../parts/server';

const spelling: Spelling = {
  under: ['servers'],
  stdio: (command, args) => ({ type: 'stdio', command, args }),
  http: (url, token) => ({ type: 'http', url, headers: bearer(token ?? tokenVariable('env:')) }),
};

export const vscode: Host = {
  name: 'vscode',
  title: 'VS Code',
  program: 'code',
  traces: () => [inAppData('Code', 'User')],
  userParts: () => [serverPart(inAppData('Code', 'User', 'mcp.json'), spelling)],
  projectParts: (root) => [
    serverPart(join(root, '.vscode/mcp.json'), spelling),
    passagePart(join(root, 'AGENTS.md')),
  ],
  afterwards: 'In VS Code, run "MCP: List Servers", start sheaf and trust it.',
};
