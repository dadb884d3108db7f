import { appendBlock, type WireFormat } from './format';

interface Payload {
  choices?: {
    index?: number;
    delta?: { content?: string };
    message?: { content?: string };
    finish_reason?: string;
  }[];
}

export const openaiChat: WireFormat<Payload> = {
  path: '/v1/chat/completions',
  upstream: (env) => env.SHEAF_OPENAI_URL ?? 'https://api.openai.com',

  // A string stays a string, because some compatible servers take nothing else.
  append: (content, text) =>
    content.startsWith('"')
      ? content.slice(0, -1) + JSON.stringify(`\n\n${text}`).slice(1)
      : appendBlock(content, text),

  readEvent({ choices }, answer) {
    const first = choices?.find(({ index }) => !index);
    answer.text += first?.delta?.content ?? '';
    if (first?.finish_reason) answer.complete = true;
  },

  readResponse: ({ choices }) => ({ text: choices?.[0]?.message?.content ?? '', complete: true }),
};
