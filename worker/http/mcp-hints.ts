import type { Hints } from '../access/scope';
import { fieldsOf, stringOf } from '../core/transcripts/format';

function turnMetadataOf(value: unknown): Record<string, unknown> {
  try {
    return fieldsOf(typeof value === 'string' ? JSON.parse(value) : value);
  } catch {
    return {};
  }
}

/** Adds what a tool call's `_meta` says to the request's hints. Codex sends its session and git root there. */
export function withMeta(hints: Hints, meta: unknown): Hints {
  const { sessionId, 'x-codex-turn-metadata': metadata } = fieldsOf(meta);
  const turn = turnMetadataOf(metadata);
  const [root, ...others] = Object.keys(fieldsOf(turn.workspaces));
  return {
    ...hints,
    overMcp: true,
    // A connection's headers are fixed when it opens, so what comes with the call is newer.
    session: stringOf(sessionId) ?? stringOf(turn.session_id) ?? hints.session,
    cwd: others.length === 0 ? (root ?? hints.cwd) : (hints.cwd ?? root),
  };
}
