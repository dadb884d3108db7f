import type { Draft } from '../files/draft';
import { JsonSettings } from '../files/json';
import { isRecord, type KeyPath, type Settings } from '../files/settings';
import { TomlSettings } from '../files/toml';
import type { HostPart } from '../host';

type Entry = Record<string, unknown>;

/** How a host spells an MCP server. */
export interface Spelling {
  /** The table of servers. */
  under: KeyPath | ((settings: Settings) => KeyPath);
  stdio?(command: string, args: string[]): Entry;
  /** Absent if the host has only stdio. Without a token, the entry takes it from SHEAF_TOKEN or signs in. */
  http?(url: string, token: string | undefined): Entry;
  /** What a new entry also gets. The person may change these. */
  defaults?: Entry;
}

const URL_KEYS = ['url', 'serverUrl', 'httpUrl'];

/** These say how to reach the server, and are ours to replace. Any other key is the person's own. */
const TRANSPORT_KEYS = [
  'type',
  'command',
  'args',
  'headers',
  'http_headers',
  'bearer_token_env_var',
  ...URL_KEYS,
];

export function settingsIn(draft: Draft): Settings {
  return draft.path.endsWith('.toml') ? new TomlSettings(draft) : new JsonSettings(draft);
}

export function bearer(token: string): { Authorization: string } {
  return { Authorization: `Bearer ${token}` };
}

/** How most hosts refer to SHEAF_TOKEN in their settings. */
export function tokenVariable(prefix = ''): string {
  return `\${${prefix}SHEAF_TOKEN}`;
}

export function serverPart(file: string, spelling: Spelling): HostPart {
  const { under, stdio = (command, args) => ({ command, args }) } = spelling;
  const pathIn = (settings: Settings): KeyPath => [
    ...(Array.isArray(under) ? under : under(settings)),
    'sheaf',
  ];
  const entryIn = (settings: Settings): Entry | undefined => {
    const entry = settings.get(pathIn(settings));
    return isRecord(entry) ? entry : undefined;
  };
  return {
    what: 'MCP server',
    file,

    add(draft, { launcher, flags, http, isShared }) {
      const settings = settingsIn(draft);
      const own = Object.entries(entryIn(settings) ?? {}).filter(([key]) => !TRANSPORT_KEYS.includes(key));
      const write = (entry: Entry): void =>
        settings.set(pathIn(settings), { ...entry, ...spelling.defaults, ...Object.fromEntries(own) });
      if (!http || !spelling.http) {
        const [command = '', ...args] = launcher;
        write(stdio(command, [...args, 'mcp', ...flags]));
        return [];
      }
      const token = isShared(draft.target) ? undefined : http.token;
      write(spelling.http(http.url, token));
      if (token === undefined) {
        return [
          `Git can see ${file}, so it holds no token: set SHEAF_TOKEN where the agent starts, or sign in when it asks.`,
        ];
      }
      draft.holdsToken = true;
      return [];
    },

    remove(draft) {
      const settings = settingsIn(draft);
      settings.remove(pathIn(settings));
    },

    find(draft) {
      const entry = entryIn(settingsIn(draft));
      if (!entry) return undefined;
      const url = URL_KEYS.map((key) => entry[key]).find((value) => typeof value === 'string');
      return url ? { url } : { command: [entry.command, entry.args ?? []].flat().map(String) };
    },
  };
}
