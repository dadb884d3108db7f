import { fieldsOf, listOf, stringsOf, textsIn } from '../formats/format';
import type { Conversation } from './conversation';

/** What a coding agent's request says of itself. */
export interface Origin {
  /** A subagent's id. Empty in the main thread. */
  agent: string;
  /** Whether the host asks on its own behalf, as for a title or a compaction. That is no turn. */
  isAside: boolean;
}

/** Claude Code marks none of these requests, so they are told by their words. */
const CLAUDE_CODE_ASIDE =
  /^\[SUGGESTION MODE|Your task is to create a detailed summary of (the|this) conversation|^CRITICAL: Respond with TEXT ONLY/;
const CLAUDE_CODE_TITLE = /\btitle\b|new conversation topic/i;

/** The id that the host's hooks know the session by. */
export function hostSession(headers: Headers): string | undefined {
  return headers.get('x-claude-code-session-id') || headers.get('session-id') || undefined;
}

function isCodexAside(headers: Headers): boolean {
  try {
    const [kind = 'turn'] = stringsOf(
      fieldsOf(JSON.parse(headers.get('x-codex-turn-metadata') ?? '{}')).request_kind,
    );
    return kind !== 'turn';
  } catch {
    return false;
  }
}

function isClaudeCodeAside({ body, unanswered }: Conversation): boolean {
  if (body.max_tokens === 1 || unanswered.some(({ text }) => CLAUDE_CODE_ASIDE.test(text))) return true;
  // The main thread's instructions are long enough to hold any word, and it is offered tools.
  const instructions = textsIn(body.system).join('');
  return (
    listOf(body.tools).length === 0 && instructions.length < 4000 && CLAUDE_CODE_TITLE.test(instructions)
  );
}

export function originOf(headers: Headers, conversation: Conversation): Origin {
  if (headers.has('x-claude-code-session-id')) {
    return { agent: headers.get('x-claude-code-agent-id') ?? '', isAside: isClaudeCodeAside(conversation) };
  }
  const thread = headers.get('thread-id') ?? '';
  const isSubagent = headers.has('session-id') && thread !== headers.get('session-id');
  return { agent: isSubagent ? thread : '', isAside: isCodexAside(headers) };
}
