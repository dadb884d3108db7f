// npx tsx bench/calls/write-truth.ts REPO [FOLDER] > truth.jsonl
import { resolve } from 'node:path';
import { typescriptTruth } from './typescript-truth';

const [repo, scope] = process.argv.slice(2);
if (!repo) throw new Error('Name a git repo of TypeScript, and if you like a folder in it.');
for (const site of typescriptTruth(resolve(repo), scope)) console.log(JSON.stringify(site));
