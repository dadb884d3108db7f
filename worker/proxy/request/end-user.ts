import { UserId } from '../../core/names';
import { type Conversation, hashOf } from './conversation';

/** Claude Code's `metadata.user_id` names a device and a session, as JSON or in its older form. */
const CLAUDE_CODE_ID = /^\{.*"device_id".*"session_id".*\}$|^user_[0-9a-f]{64}_account_[\w-]*_session_/;
const LONGEST_AGENT_ID = 2000;

function isCodingAgent(headers: Headers, id: string): boolean {
  if (headers.has('x-claude-code-session-id') || headers.has('x-codex-turn-metadata')) return true;
  return id.length <= LONGEST_AGENT_ID && CLAUDE_CODE_ID.test(id);
}

/**
 * The end user that the provider's own field names. A coding agent fills it in for the developer, whose memory must
 * carry from one session to the next, so there it names nobody.
 */
export function endUserIn(headers: Headers, { format, body }: Conversation): string | undefined {
  const id = format
    .endUsers(body)
    .flatMap((value) => (typeof value === 'string' || typeof value === 'number' ? String(value) : []))
    .find((value) => value.trim());
  if (!id || isCodingAgent(headers, id)) return undefined;
  // The provider takes ids that are no name here, and the request must not fail for that.
  return UserId.safeParse(id).data ?? hashOf(id);
}
