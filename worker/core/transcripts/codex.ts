import { filesInPatch } from './edits';
import {
  fieldsOf,
  type ReadingState,
  stringOf,
  type TranscriptFormat,
  type TranscriptRecord,
} from './format';
import { spokenText } from './spoken';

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

/** Messages are written both as items and as events. Only the items have kept their shape across versions. */
export const codex: TranscriptFormat = {
  recognises: (record) => typeof record.type === 'string' && 'payload' in record,

  turnOf(record, state) {
    const payload = fieldsOf(record.payload);
    if (record.type === 'session_meta') readHeader(payload, state);
    if (state.isSubagent) return;
    const where = { timestamp: stringOf(record.timestamp), session: state.session, branch: state.branch };
    if (payload.type === 'patch_apply_end' && payload.success) {
      return { role: 'assistant', text: '', files: Object.keys(fieldsOf(payload.changes)), ...where };
    }
    if (record.type !== 'response_item') return;
    if (payload.type !== 'message') {
      return {
        role: 'assistant',
        text: '',
        files: filesInPatch(payload.input ?? payload.arguments),
        ...where,
      };
    }
    if (payload.role !== 'user' && payload.role !== 'assistant') return;
    return { role: payload.role, text: spokenText(typedContent(payload)), ...where };
  },
};
