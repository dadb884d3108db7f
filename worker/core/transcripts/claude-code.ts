import { toolUseIn } from './calls';
import { editedFiles } from './edits';
import { fieldsOf, stringOf, type TranscriptFormat, type TranscriptRecord } from './format';

/** Notices of background work and messages from other agents have the user's role, and say where they are from. */
function isByHost({ origin, isMeta }: TranscriptRecord): boolean {
  return (
    isMeta === true ||
    /^(?:task-notification|coordinator|peer|auto-continuation)$/.test(stringOf(fieldsOf(origin).kind) ?? '')
  );
}

export const claudeCode: TranscriptFormat = {
  recognises: (record) =>
    typeof record.type === 'string' &&
    ['sessionId', 'uuid', 'leafUuid', 'messageId', 'message'].some((key) => key in record) &&
    !('role' in record || 'payload' in record),

  entryOf(record, state) {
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
      return { role: 'user', content: attachment.prompt, isByHost: isByHost(attachment), ...where };
    }
    // Other record types carry a `message` too, and repeat injected text.
    if (record.type !== 'user' && record.type !== 'assistant') return;
    const { id, content, model } = fieldsOf(record.message);
    if (model === '<synthetic>') return;
    return {
      role: record.type,
      content,
      isByHost: isByHost(record),
      ...toolUseIn({ content }),
      files: editedFiles(content),
      message: stringOf(id),
      ...where,
    };
  },
};
