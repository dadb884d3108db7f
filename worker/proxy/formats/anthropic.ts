import { textsOf } from '../../core/transcripts/format';
import { appendBlock, type WireFormat } from './format';

interface Payload {
  type?: string;
  delta?: { text?: string };
  content?: unknown;
}

export const anthropic: WireFormat<Payload> = {
  path: '/v1/messages',
  upstream: (env) => env.SHEAF_ANTHROPIC_URL ?? 'https://api.anthropic.com',

  // A string is shorthand for one text block, and Claude Code flips between the two.
  append: (content, text) =>
    appendBlock(content.startsWith('"') ? `[{"type":"text","text":${content}}]` : content, text),

  readEvent({ type, delta }, answer) {
    if (type === 'content_block_delta') answer.text += delta?.text ?? '';
    if (type === 'message_stop') answer.complete = true;
  },

  readResponse: ({ content }) => ({ text: textsOf(content).join('\n\n'), complete: true }),
};
