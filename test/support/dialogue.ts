import type { MockProvider, ProviderRequest } from './provider';
import type { Json, Wire } from './wire/wire';

export type Format = Wire['name'];
export const FORMATS: Format[] = ['anthropic', 'chat', 'responses'];
export const PATHS = { anthropic: '/v1/messages', chat: '/v1/chat/completions', responses: '/v1/responses' };

export interface DialogueOptions {
  /** The proxy, or the provider itself. */
  url: string;
  provider: MockProvider;
  format: Format;
  headers?: Record<string, string>;
  /** More fields for each body. */
  body?: object;
  /** Whether to set a cache breakpoint on the last message, as Claude Code does. */
  marksLast?: boolean;
}

export interface Sent {
  response: Response;
  text: string;
  /** What the client sent, and what reached the provider. */
  body: string;
  upstream: ProviderRequest;
  /** The messages that reached the provider. */
  forwarded: Json[];
}

function marked(message: Json): Json {
  const blocks =
    typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : message.content;
  return { ...message, content: blocks.with(-1, { ...blocks.at(-1), cache_control: { type: 'ephemeral' } }) };
}

/** A client that holds a conversation in one wire format. */
export class Dialogue {
  messages: Json[] = [];
  readonly options: DialogueOptions;

  constructor(options: DialogueOptions) {
    this.options = options;
  }

  /** The same history, going on by itself. */
  fork(headers: Record<string, string> = {}): Dialogue {
    const fork = new Dialogue({ ...this.options, headers: { ...this.options.headers, ...headers } });
    fork.messages = [...this.messages];
    return fork;
  }

  bodyText(): string {
    const { format, body, marksLast } = this.options;
    const isMarked = marksLast && format === 'anthropic';
    const messages = isMarked ? this.messages.with(-1, marked(this.messages.at(-1))) : this.messages;
    return JSON.stringify({
      model: 'mock',
      ...body,
      [format === 'responses' ? 'input' : 'messages']: messages,
    });
  }

  /** Sends a body, and leaves the response unread. */
  post(
    body: string | Uint8Array = this.bodyText(),
    init: { headers?: Record<string, string>; signal?: AbortSignal } = {},
  ): Promise<Response> {
    const { url, format, headers } = this.options;
    const all = { 'content-type': 'application/json', ...headers, ...init.headers };
    return fetch(url + PATHS[format], { ...init, method: 'POST', body: body as string, headers: all });
  }

  /** Sends the history as it is, and adds nothing to it. */
  async send(body = this.bodyText()): Promise<Sent> {
    const id = crypto.randomUUID();
    const response = await this.post(body, { headers: { 'x-dialogue': id } });
    const text = await response.text();
    const upstream = this.options.provider.requests.findLast(({ headers }) => headers['x-dialogue'] === id);
    if (!upstream) throw new Error(`The request did not reach the provider: ${response.status} ${text}`);
    return { response, text, body, upstream, forwarded: upstream.json.messages ?? upstream.json.input };
  }

  /** Sends the history, and adds the answer to it. */
  async go(): Promise<Sent> {
    const sent = await this.send();
    if (!sent.response.ok) throw new Error(`The provider refused: ${sent.text}`);
    const { content, choices, output } = sent.upstream.whole;
    this.messages.push(...(output ?? [choices?.[0].message ?? { role: 'assistant', content }]));
    return sent;
  }

  add(content: Json): this {
    this.messages.push({ role: 'user', content });
    return this;
  }

  say(content: Json): Promise<Sent> {
    return this.add(content).go();
  }

  addResults(outputs: [id: string, output: string][]): this {
    const results = {
      anthropic: [
        {
          role: 'user',
          content: outputs.map(([id, content]) => ({ type: 'tool_result', tool_use_id: id, content })),
        },
      ],
      chat: outputs.map(([id, content]) => ({ role: 'tool', tool_call_id: id, content })),
      responses: outputs.map(([id, output]) => ({ type: 'function_call_output', call_id: id, output })),
    };
    this.messages.push(...results[this.options.format]);
    return this;
  }

  /** Adds the result of the last tool call. */
  addResult(output: string): this {
    const last = this.messages.at(-1);
    return this.addResults([[last.call_id ?? (last.tool_calls ?? last.content).at(-1).id, output]]);
  }
}
