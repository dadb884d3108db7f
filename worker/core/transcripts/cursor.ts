import { toolUseIn } from './calls';
import { editedFiles } from './edits';
import { fieldsOf, type TranscriptFormat } from './format';

/** Its lines name neither a session nor a time. */
export const cursor: TranscriptFormat = {
  recognises: (record) =>
    record.type === 'turn_ended' ||
    (typeof record.role === 'string' && 'content' in fieldsOf(record.message)),

  entryOf({ type, role, message }) {
    if (type === 'turn_ended') return { role: 'assistant', isEnd: true };
    if (role !== 'user' && role !== 'assistant') return;
    const { content } = fieldsOf(message);
    return { role, content, ...toolUseIn({ content }), files: editedFiles(content) };
  },
};
