import { SETTINGS } from '../../worker/core/settings';
import { page, table } from './markdown';

export function settingsPage(): string {
  const rows = Object.entries(SETTINGS).map(([name, { readBy, meaning, fallback }]) => [
    `\`${name}\``,
    readBy,
    meaning,
    fallback,
  ]);
  return page('Settings', 'worker/core/settings.ts', [
    'These are environment variables. The local server reads its own when it starts, so run `sheaf stop` after a change. A deployed Worker takes them as variables or secrets.',
    table(['Variable', 'Read by', 'Meaning', 'Default'], rows),
    '## .sheaf.json',
    "A repo may commit this file, with `project` (its name), `exclude` (patterns as in `.gitignore`), `capture` (`false` to store no sessions) and `history` (`false` to store no commits). An unknown key gets a warning, or an error if it looks like one of these. It can't name a server or turn editing on. `sheaf project settings` has what the server keeps for a project.",
  ]);
}
