import type { Env } from '../../env';

export interface Message {
  role: string;
  content?: unknown;
}

/** What has been read of an answer so far. */
export interface Answer {
  text: string;
  complete: boolean;
}

/** A wire format knows where its messages and answers are, and nothing else. */
export interface WireFormat<Payload = unknown> {
  path: string;
  upstream(env: Env): string;
  /** Takes the JSON text of a message's content, and returns it with `text` added at its end. */
  append(content: string, text: string): string;
  /** Reads one event of a stream. */
  readEvent(event: Payload, answer: Answer): void;
  /** Reads a response that is not streamed. */
  readResponse(response: Payload): Answer;
}

/** Adds a text block to the JSON text of a non-empty list of blocks. */
export function appendBlock(blocks: string, text: string): string {
  return `${blocks.slice(0, -1)},${JSON.stringify({ type: 'text', text })}]`;
}
