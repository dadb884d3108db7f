import { toolUseIn } from './calls';
import { editedFiles } from './edits';
import { ACTS, stringOf, type TranscriptFormat, type TranscriptRecord, type Turn } from './format';

const ROLES = new Map<string, Turn['role']>([
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
]);

/** Known, and not kept. A line with any other role counts as bad, so that its loss is reported. */
const SILENT_ROLES = ['system', 'developer', 'tool', 'function'];

function roleNameOf({ role }: TranscriptRecord): string {
  return stringOf(role)?.trim().toLowerCase() ?? '';
}

/** Counts of seconds stay below this until the year 5138, and counts of milliseconds passed it in 1973. */
const LEAST_MILLISECONDS = 1e11;

function timestampOf(value: unknown): string | undefined {
  if (typeof value !== 'number') return stringOf(value);
  return new Date(value < LEAST_MILLISECONDS ? value * 1000 : value).toJSON() ?? undefined;
}

/**
 * One `{"role", "content", "name"?, "timestamp"?}` per line. The CLI uploads every format as this one, and adds
 * `session`, `branch`, `files`, `act` and `key`.
 */
export const plain: TranscriptFormat = {
  recognises: (record) =>
    (ROLES.has(roleNameOf(record)) || SILENT_ROLES.includes(roleNameOf(record))) &&
    ('content' in record || 'tool_calls' in record || typeof record.message === 'string'),

  entryOf(record) {
    const role = ROLES.get(roleNameOf(record));
    if (!role) return { role: 'assistant', ...toolUseIn(record) };
    return {
      role,
      content: record.content ?? record.message,
      ...toolUseIn(record),
      act: ACTS.find((act) => act === record.act),
      name: stringOf(record.name),
      timestamp: timestampOf(record.timestamp ?? record.created_at),
      session: stringOf(record.session),
      branch: stringOf(record.branch),
      files: Array.isArray(record.files)
        ? record.files.flatMap((file) => stringOf(file) ?? [])
        : editedFiles(record.content),
      key: /^[0-9a-f]{32}$/.exec(stringOf(record.key) ?? '')?.[0],
    };
  },
};
