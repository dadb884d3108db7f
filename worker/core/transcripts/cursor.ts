import { editedFiles } from './edits';
import { fieldsOf, type TranscriptFormat } from './format';
import { spokenText } from './spoken';

/** Its lines name neither a session nor a time. */
export const cursor: TranscriptFormat = {
  recognises: (record) =>
    record.type === 'turn_ended' ||
    (typeof record.role === 'string' && 'content' in fieldsOf(record.message)),

  turnOf({ role, message }) {
    if (role !== 'user' && role !== 'assistant') return;
    const { content } = fieldsOf(message);
    return { role, text: spokenText(content), files: editedFiles(content) };
  },
};
