import type { Mode } from './options';

export interface ChatMessage {
  role?: string;
  content?: unknown;
}

/** The provider's own request. Whatever else it holds, such as `tools` or `thinking`, is sent as it is. */
export interface ChatRequest {
  model: string;
  /** The whole conversation so far. For `openai-responses` it is sent as `input`. */
  messages: readonly (ChatMessage | object)[];
  [field: string]: unknown;
}

export interface ChatOptions {
  signal?: AbortSignal;
  /** More headers for the provider, such as `anthropic-beta`. */
  headers?: Record<string, string>;
}

/** What Sheaf did to a request. */
export interface Handling {
  project: string;
  session: string;
  mode: Mode;
  /** How many memories the new turn got. */
  retrieved: number;
  /** What was sent, less what was forwarded. */
  tokensSaved: number;
  /** The parts of Sheaf that the request had to go without. */
  degraded: string[];
}

export interface ChatReply extends Handling {
  text: string;
  /** What to add to `messages` for the next turn, tool calls and thinking included. */
  messages: ChatMessage[];
  /** The provider's response, unchanged. */
  response: Record<string, unknown>;
}

/** Iterate over it for the text as it comes. A stream can be read once, and leaving it early cancels it. */
export interface ChatStream extends Handling, AsyncIterable<string> {
  /** The provider's events, unchanged, in place of the text. */
  events(): AsyncIterable<Record<string, unknown>>;
}

/** The provider refused a request, or broke off its answer. */
export class ProviderError extends Error {
  readonly status: number;
  readonly headers: Headers;
  /** The provider's own words, as JSON where they are. */
  readonly body: unknown;

  constructor(message: string, response: Response, body?: unknown) {
    super(message);
    this.name = 'ProviderError';
    this.status = response.status;
    this.headers = response.headers;
    this.body = body;
  }
}
