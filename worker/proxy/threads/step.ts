import type { Mode } from '../../core/proxy';

/** A text that the proxy put into a user's message. It is replayed byte for byte on every later request. */
export interface Addition {
  kind: 'memory' | 'document' | 'summary';
  /** The history of the turn that holds it. */
  history: string;
  text: string;
  tokens: number;
  /** The ids of the memories that it shows. */
  memories?: string[];
  /** The documents that it shows chunks of. A chunk's id does not outlast a change to its document. */
  documents?: string[];
  pin?: Pin;
  /** When its text was taken out for good. */
  forgottenAt?: number;
}

/** One version of a document, pinned to a session. */
export interface Pin {
  name: string;
  hash: string;
}

/** How a thread's history is sent. */
export interface Plan {
  additions: Addition[];
  /** The history of the first turn that is kept. Those before it are folded. */
  keptFrom?: string;
  /** What the client sent in the folded turns. */
  foldedTokens: number;
  /** The tokens of recall that folding has paid for and that are not yet spent. Negative in debt. */
  allowance?: number;
  /** Pinned documents whose relevant chunks go in their place. */
  chunked: Pin[];
  voidThinking?: VoidThinking;
}

/** The thinking that is left out, because it was signed over an addition that is forgotten. */
export interface VoidThinking {
  /** The time of the latest forgetting that it answers. */
  since: number;
  marks: string[];
}

export const EMPTY_PLAN: Plan = { additions: [], foldedTokens: 0, chunked: [] };

/** A thread's latest request. */
export interface Traffic {
  at: number;
  /** The size of what the client sent, so that the next request counts only what is new. */
  messages: number;
  characters: number;
  tokens: number;
  /** Whether the provider has been seen to cache this thread. Missing until it had the chance. */
  isCached?: boolean;
}

/**
 * What the proxy decided at one user turn. Each step points at the one before, so the steps of a thread and
 * of its forks make a tree, and one step gives the plan of its whole history.
 */
export interface Step {
  id: string;
  parent: string | null;
  history: string;
  /** The turn's place in its thread, from 1. */
  turn: number;
  project: string;
  session: string;
  /** A subagent's id. Empty in a session's main thread. */
  agent: string;
  mode: Mode;
  /** Whether it folded or swapped, and so broke the prefix. */
  rewrites: boolean;
  plan: Plan;
  traffic?: Traffic;
}

export function tokensOf(additions: Addition[]): number {
  return additions.reduce((sum, { tokens }) => sum + tokens, 0);
}
