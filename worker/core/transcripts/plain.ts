import { stringOf, type TranscriptFormat } from './format';
import { spokenText } from './spoken';

/** One `{"role", "content", "name"?, "timestamp"?}` per line. The CLI adds `session` and `branch`. */
export const plain: TranscriptFormat = {
  recognises: (record) => typeof record.role === 'string' && 'content' in record,

  turnOf(record) {
    if (record.role !== 'user' && record.role !== 'assistant') return;
    return {
      role: record.role,
      text: spokenText(record.content),
      name: stringOf(record.name),
      timestamp: stringOf(record.timestamp),
      session: stringOf(record.session),
      branch: stringOf(record.branch),
    };
  },
};
