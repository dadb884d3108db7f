import type { Command } from 'commander';
import { paint } from '../system/terminal/colour';

/** What `--help` shows for each command, as typed after `sheaf`. A test checks that each one parses. */
export const EXAMPLES: Record<string, string[]> = {
  '': ['up', 'install', 'context "add rate limiting to the login route"', 'graph callers parseUrl'],
  up: ['up', 'up ~/code/shop', 'up --remote'],
  context: ['context "add rate limiting to the login route"'],
  remember: ['remember "Prices are stored in cents, to avoid rounding"'],
  search: ['search parseUrl'],
  read: ['read src/app.ts', 'read src/app.ts:10-40 src/url.ts#parseUrl'],
  graph: ['graph callers parseUrl', 'graph imports src/app.ts --json'],
  review: ['review', 'review --base main', 'review --base main..topic --format markdown --fail-on high'],
  'end-session': ['end-session'],
  stats: ['stats'],
  map: ['map', 'map --budget 500'],
  edit: ['edit < edits.json'],
  sync: ['sync', 'sync --watch'],
  'ingest-transcript': ['ingest-transcript chat.jsonl'],
  status: ['status --json'],
  doctor: ['doctor'],
  restore: ['restore'],
  serve: ['serve', 'serve --host 0.0.0.0'],
  open: ['open', 'open --no-browser'],
  stop: ['stop'],
  install: ['install', 'install claude-code codex --recall', 'install cursor --scope project --dry-run'],
  uninstall: ['uninstall cursor', 'uninstall --purge'],
  off: ['off', 'off ~/code/client-work'],
  on: ['on ~/code/client-work'],
  mcp: ['mcp', 'mcp ~/code/shop'],
  hook: ['hook < event.json'],
  completions: ['completions bash >> ~/.bashrc', 'completions fish > ~/.config/fish/completions/sheaf.fish'],
  project: ['project list', 'project delete shop-3f9a1c', 'project settings --share-passages'],
  'export graph': ['export graph > graph.jsonl', 'export graph --format mermaid --kinds IMPORTS --glob src'],
  export: [
    'export graph --kinds CALLS',
    'export memory -o memory.jsonl',
    'export memory --project shop-3f9a1c > shop.jsonl',
  ],
  doc: ['doc add docs/api.md src/schema.ts', 'doc list', 'doc remove docs/api.md'],
  memory: [
    'memory list "retry policy"',
    'memory show 482913057',
    'memory forget --match "old password" --dry-run',
  ],
  import: ['import memory.jsonl --remote'],
  deploy: ['deploy', 'deploy --dry-run', 'deploy --set SHEAF_SUMMARY_MODEL SHEAF_SUMMARY_KEY'],
  login: ['login https://sheaf.example.workers.dev'],
  logout: ['logout'],
  token: [
    'token create alice --expires 30d',
    'token create --proxy-only',
    'token list',
    'token revoke 3f9a1c2e',
  ],
};

/** A subcommand shows those of its group's examples that name it. */
export function addExamples(command: Command, path: string[] = []): Command {
  const lines = (EXAMPLES[path[0] ?? ''] ?? []).filter((line) => line.startsWith(path.join(' ')));
  const text = lines.map((line) => `  sheaf ${line}`).join('\n');
  if (text) {
    command.addHelpText('after', ({ error }) => {
      return `\n${paint('bold', 'Examples:', error ? process.stderr : process.stdout)}\n${text}`;
    });
  }
  for (const below of command.commands) addExamples(below, [...path, below.name()]);
  return command;
}
