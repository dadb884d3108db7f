import type { Hints } from '../access/scope';
import { objectIn } from '../core/transcripts/calls';
import { fieldsOf, stringOf } from '../core/transcripts/format';

/** Adds what a tool call's `_meta` says to the request's hints. Codex sends its session and git root there. */
export function withMeta(hints: Hints, meta: unknown): Hints {
  const { sessionId, 'x-codex-turn-metadata': metadata } = fieldsOf(meta);
  const turn = objectIn(metadata);
  const [root, ...others] = Object.keys(fieldsOf(turn.workspaces));
  return {
    ...hints,
    overMcp: true,
    // A connection's headers are fixed when it opens, so what comes with the call is newer.
    session: stringOf(sessionId) ?? stringOf(turn.session_id) ?? hints.session,
    cwd: others.length === 0 ? (root ?? hints.cwd) : (hints.cwd ?? root),
  };
}
