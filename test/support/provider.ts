import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { anthropic } from './wire/anthropic';
import { chat } from './wire/chat';
import { responses } from './wire/responses';
import type { Json, Said, ToolCall, Usage, Wire } from './wire/wire';

const WIRES = [anthropic, chat, responses];

export interface ProviderRequest {
  method: string;
  /** With its query. */
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** The parsed body, or `{}`. */
  json: Json;
  /** Missing on a path that is none of the three. */
  format?: Wire['name'];
  /** The user's last text. */
  prompt: string;
  /** The outputs of the tools that have run since the model last spoke. */
  toolResults: string[];
  /** The body that the mock answered with. */
  answer: string;
  /** The same answer as a response that is not streamed. */
  whole?: Json;
  /** Whether the connection closed before the whole answer was sent. */
  cancelled: boolean;
}

export interface Reply {
  text?: string;
  thinking?: string;
  signature?: string;
  toolCalls?: ToolCall[];
  usage?: Partial<Usage>;
  /** Answers with this status and an error body. */
  error?: { status: number; message?: string };
  headers?: Record<string, string>;
  /** Takes the events of the stream, or the one body, and gives the chunks to send in their place. */
  chunks?(events: string[]): Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;
  /** Cuts the connection after the last chunk. */
  drop?: boolean;
}

/** A fixed reply, or a function that picks one. A string stands for `{ text }`. */
export type Script =
  string | Reply | ((request: ProviderRequest) => string | Reply | Promise<string | Reply>);

export interface MockProvider {
  url: string;
  /** Every request so far. */
  requests: ProviderRequest[];
  /** May be replaced at any time. */
  script: Script;
  /** Points a Sheaf server's proxy here. */
  settings: { SHEAF_ANTHROPIC_URL: string; SHEAF_OPENAI_URL: string };
  close(): void;
}

function parsed(body: string): Json {
  try {
    return JSON.parse(body) ?? {};
  } catch {
    return {};
  }
}

function saidOf(reply: Reply, request: ProviderRequest, serial: number): Said {
  const { text = '', thinking, signature = `signature-${serial}`, toolCalls = [] } = reply;
  const input = Math.ceil(request.body.length / 4);
  return {
    serial,
    text,
    thinking: thinking === undefined ? undefined : { text: thinking, signature },
    toolCalls: toolCalls.map((call, index) => ({ id: `call_${serial}_${index}`, ...call })),
    usage: { input, cacheRead: 0, cacheWrite: 0, output: Math.ceil(text.length / 4), ...reply.usage },
  };
}

/** The body of a response that is no stream. */
function wholeBody(reply: Reply, request: ProviderRequest, said: Said, wire?: Wire): object {
  if (reply.error) {
    return {
      type: 'error',
      error: { type: 'api_error', message: reply.error.message ?? 'The mock refused.' },
    };
  }
  if (wire) return wire.whole(said, request.json);
  return request.path.includes('/count_tokens') ? { input_tokens: said.usage.input } : { data: [] };
}

async function send(response: ServerResponse, reply: Reply, events: string[]): Promise<void> {
  for await (const chunk of reply.chunks?.(events) ?? [events.join('')]) {
    if (response.destroyed) return;
    await new Promise((resolve) => response.write(chunk, resolve));
  }
  if (reply.drop) response.destroy();
  else response.end();
}

/**
 * A model provider on loopback that speaks Anthropic Messages, OpenAI Chat Completions and OpenAI Responses.
 * It streams when the request asks for a stream.
 */
export async function mockProvider(script: Script = 'Understood.'): Promise<MockProvider> {
  let serial = 0;

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = 'GET', url: path = '/', headers } = incoming;
    const body = await text(incoming);
    const json = parsed(body);
    const wire = WIRES.find((candidate) => path.split('?')[0]?.endsWith(candidate.path));
    const read = wire?.read(json) ?? { prompt: '', toolResults: [] };
    const received = { method, path, headers, body, json, format: wire?.name, ...read };
    const request: ProviderRequest = { ...received, answer: '', cancelled: false };
    provider.requests.push(request);
    response.on('close', () => {
      request.cancelled = !response.writableFinished;
    });

    const picked = typeof provider.script === 'function' ? await provider.script(request) : provider.script;
    const reply = typeof picked === 'string' ? { text: picked } : picked;
    const said = saidOf(reply, request, ++serial);
    const stream = json.stream && !reply.error ? wire?.events(said, json) : undefined;
    request.whole = wholeBody(reply, request, said, wire);
    const events = stream ?? [JSON.stringify(request.whole)];
    request.answer = events.join('');
    const type = stream ? 'text/event-stream' : 'application/json';
    response.writeHead(reply.error?.status ?? 200, { 'content-type': type, ...reply.headers });
    await send(response, reply, events);
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(400).end(JSON.stringify({ error: { message: String(error) } }));
    });
  });
  // Closing an idle connection would race with its next use.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const provider: MockProvider = {
    url,
    requests: [],
    script,
    settings: { SHEAF_ANTHROPIC_URL: url, SHEAF_OPENAI_URL: url },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  return provider;
}
