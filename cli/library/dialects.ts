import type { ChatMessage, ChatRequest } from './chat';
import type { Provider } from './options';

// biome-ignore lint/suspicious/noExplicitAny: the providers' JSON, which is passed on as it is.
export type Json = any;

/** How the library speaks to one wire format. */
export interface Dialect {
  path: string;
  keyVariable: string;
  headers(apiKey: string | undefined): Record<string, string>;
  body(request: ChatRequest): object;
  /** The messages that a response adds to the conversation. */
  messagesOf(response: Json): ChatMessage[];
  deltaOf(event: Json): string | undefined;
  isLast(event: Json): boolean;
}

/** Anthropic demands a limit, where OpenAI has a default. */
const MAX_TOKENS = 4096;

const bearer = (apiKey?: string): Record<string, string> =>
  apiKey ? { authorization: `Bearer ${apiKey}` } : {};

export const DIALECTS: Record<Provider, Dialect> = {
  anthropic: {
    path: '/v1/messages',
    keyVariable: 'ANTHROPIC_API_KEY',
    headers: (apiKey) => ({ 'anthropic-version': '2023-06-01', ...(apiKey && { 'x-api-key': apiKey }) }),
    body(request) {
      const [first, ...rest] = request.messages as ChatMessage[];
      const isInstructed = first?.role === 'system' && request.system === undefined;
      return {
        max_tokens: MAX_TOKENS,
        ...request,
        ...(isInstructed && { system: first.content, messages: rest }),
      };
    },
    messagesOf: ({ content }) => [{ role: 'assistant', content }],
    deltaOf: ({ type, delta }) => (type === 'content_block_delta' ? delta?.text : undefined),
    isLast: ({ type }) => type === 'message_stop',
  },
  openai: {
    path: '/v1/chat/completions',
    keyVariable: 'OPENAI_API_KEY',
    headers: bearer,
    body: (request) => request,
    messagesOf: ({ choices }) => (choices?.[0]?.message ? [choices[0].message] : []),
    deltaOf: ({ choices }) => choices?.find(({ index }: Json) => !index)?.delta?.content,
    isLast: ({ choices }) => Boolean(choices?.[0]?.finish_reason),
  },
  'openai-responses': {
    path: '/v1/responses',
    keyVariable: 'OPENAI_API_KEY',
    headers: bearer,
    body: ({ messages, ...request }) => ({ ...request, input: messages }),
    messagesOf: ({ output }) => output ?? [],
    deltaOf: ({ type, delta }) => (type === 'response.output_text.delta' ? delta : undefined),
    isLast: ({ type }) => type === 'response.completed' || type === 'response.incomplete',
  },
};
