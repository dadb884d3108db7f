import { editedFiles } from './edits';
import { fieldsOf, stringOf, type TranscriptFormat } from './format';
import { spokenText } from './spoken';

export const claudeCode: TranscriptFormat = {
  recognises: (record) =>
    typeof record.type === 'string' &&
    ['sessionId', 'uuid', 'leafUuid', 'messageId', 'message'].some((key) => key in record) &&
    !('role' in record || 'payload' in record),

  turnOf(record, state) {
    state.cwd ??= stringOf(record.cwd);
    state.session = stringOf(record.sessionId) ?? state.session;
    if (record.isSidechain || record.isMeta || record.isCompactSummary || record.isApiErrorMessage) return;
    const where = {
      timestamp: stringOf(record.timestamp),
      session: stringOf(record.sessionId),
      // It writes HEAD when there is no branch.
      branch: record.gitBranch === 'HEAD' ? undefined : stringOf(record.gitBranch),
    };
    const attachment = fieldsOf(record.attachment);
    if (attachment.type === 'queued_command' && (attachment.commandMode ?? 'prompt') === 'prompt') {
      return { role: 'user', text: spokenText(attachment.prompt), ...where };
    }
    // Other record types carry a `message` too, and repeat injected text.
    if (record.type !== 'user' && record.type !== 'assistant') return;
    const { id, content, model } = fieldsOf(record.message);
    if (model === '<synthetic>') return;
    return {
      role: record.type,
      text: spokenText(content),
      files: editedFiles(content),
      message: stringOf(id),
      ...where,
    };
  },
};
