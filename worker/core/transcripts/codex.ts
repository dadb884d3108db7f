import { type ToolResult, toolUseIn } from './calls';
import { filesInPatch } from './edits';
import {
  fieldsOf,
  type ReadingState,
  stringOf,
  type TranscriptFormat,
  type TranscriptRecord,
} from './format';

function readHeader({ id, session_id, cwd, git, source }: TranscriptRecord, state: ReadingState): void {
  // A later header is a copy of the parent's, in a thread that inherited its history.
  if (state.session) return;
  state.session = stringOf(session_id) ?? stringOf(id);
  state.cwd = stringOf(cwd);
  state.branch = stringOf(fieldsOf(git).branch);
  state.isSubagent = 'subagent' in fieldsOf(source);
}

/** Instructions and the environment have the user's role too. Newer versions say which blocks were typed. */
function typedContent(message: TranscriptRecord): unknown {
  const kinds = fieldsOf(message.internal_chat_message_metadata_passthrough).content_item_kinds;
  if (message.role !== 'user' || !Array.isArray(kinds) || !Array.isArray(message.content))
    return message.content;
  return message.content.filter((_, index) =>
    (stringOf(kinds[index] ?? kinds[0]) ?? 'user.').startsWith('user.'),
  );
}

/** Only an event has the exit status of a command that a script ran, or that outlasted its call. */
function executionIn(event: TranscriptRecord): ToolResult[] {
  const item = event.type === 'item_completed' ? fieldsOf(event.item) : event;
  const { type, call_id, id, command, exit_code, aggregated_output, source, status } = item;
  if (type !== 'exec_command_end' && type !== 'CommandExecution') return [];
  // The user's own commands are in a message too.
  if (typeof exit_code !== 'number' || source === 'user_shell' || status === 'declined') return [];
  return [
    { id: stringOf(call_id ?? id), command, exitCode: exit_code, output: stringOf(aggregated_output) ?? '' },
  ];
}

/** Messages are written both as items and as events. Only the items have kept their shape across versions. */
export const codex: TranscriptFormat = {
  recognises: (record) => typeof record.type === 'string' && 'payload' in record,

  entryOf(record, state) {
    const payload = fieldsOf(record.payload);
    if (record.type === 'session_meta') readHeader(payload, state);
    if (state.isSubagent) return;
    const where = { timestamp: stringOf(record.timestamp), session: state.session, branch: state.branch };
    if (payload.type === 'patch_apply_end' && payload.success) {
      return { role: 'assistant', files: Object.keys(fieldsOf(payload.changes)), ...where };
    }
    if (record.type === 'event_msg') return { role: 'assistant', results: executionIn(payload), ...where };
    if (record.type !== 'response_item') return;
    if (payload.type !== 'message') {
      return {
        role: 'assistant',
        ...toolUseIn(payload),
        files: filesInPatch(payload.input ?? payload.arguments),
        ...where,
      };
    }
    if (payload.role !== 'user' && payload.role !== 'assistant') return;
    return { role: payload.role, content: typedContent(payload), ...where };
  },
};
