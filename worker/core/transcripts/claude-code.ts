import { stringOf, type TranscriptFormat } from './format';
import { spokenText } from './spoken';

export const claudeCode: TranscriptFormat = {
  recognises: (record) =>
    typeof record.type === 'string' &&
    ['sessionId', 'uuid', 'leafUuid', 'messageId'].some((key) => key in record),

  turnOf(record) {
    // Other record types carry a `message` too, and repeat injected text.
    if (record.type !== 'user' && record.type !== 'assistant') return;
    if (record.isSidechain || record.isMeta || record.isCompactSummary) return;
    const message = record.message as { content?: unknown } | undefined;
    return {
      role: record.type,
      text: spokenText(message?.content),
      timestamp: stringOf(record.timestamp),
      session: stringOf(record.sessionId),
      branch: stringOf(record.gitBranch),
    };
  },
};
