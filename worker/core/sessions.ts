import * as z from 'zod';
import type { LineRange } from './source';

/** A session ends after this long without a turn. It can be resumed. */
export function idleMs({ SHEAF_IDLE_MINUTES }: { SHEAF_IDLE_MINUTES?: string }): number {
  const minutes = Number(SHEAF_IDLE_MINUTES);
  return Math.round((minutes > 0 && Number.isFinite(minutes) ? minutes : 30) * 60_000);
}

export const BRIEFING_TOKENS = 600;

/** The most that a hook brings up for one prompt. */
export const PROMPT_RECALL_TOKENS = 500;
/** The most code that it adds. With the memories, that stays under the 2,500 tokens at which Codex cuts. */
export const PROMPT_CODE_TOKENS = 1800;

/** Why turns are sent. `compact` also summarises the session, and `end` summarises and closes it. */
export const SessionEvent = z.enum(['stop', 'compact', 'end']);
export type SessionEvent = z.infer<typeof SessionEvent>;

/** A session as its project lists it. Times are in milliseconds since 1970. */
export type SessionEntry = {
  id: string;
  cwd: string | null;
  branch: string | null;
  startedAt: number;
  activeAt: number;
  /** Null while the session is open. */
  endedAt: number | null;
  turns: number;
};

/** A session as the API lists it. */
export interface ListedSession extends SessionEntry {
  /** The start of the first thing that was asked in it. */
  title: string | null;
  summary: { id: string; text: string } | null;
}

export type EndUserEntry = { id: string; sessions: number; activeAt: number };

export interface Briefing {
  /** Empty when there is nothing to tell. */
  text: string;
  /** The ids of the memories in it. */
  memories: string[];
}

/** The code that a hook adds to a prompt. */
export interface PromptCode {
  text: string;
  spans: LineRange[];
  /** They name what it shows, for later requests of the session. */
  keys: string[];
  /** The ids of the decisions in it. */
  memories: string[];
}

export interface PromptRecall extends Briefing {
  code?: PromptCode;
}
