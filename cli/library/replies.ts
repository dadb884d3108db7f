import { createParser } from 'eventsource-parser';
import { type ErrorCode, SheafError, STATUS } from '../../worker/core/errors';
import { type ChatReply, type ChatStream, type Handling, ProviderError } from './chat';
import type { Dialect, Json } from './dialects';
import type { Mode } from './options';

function jsonOf(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function handlingOf({ headers }: Response): Handling {
  const header = (name: string): string => decodeURIComponent(headers.get(`x-sheaf-${name}`) ?? '');
  return {
    project: header('project'),
    session: header('session'),
    mode: header('mode') as Mode,
    retrieved: Number(header('retrieved')),
    tokensSaved: Number(header('tokens-saved')),
    degraded: header('degraded').split(', ').filter(Boolean),
  };
}

/** Throws Sheaf's own refusal as a SheafError, and the provider's as a ProviderError. */
export async function refuseFailure(response: Response): Promise<void> {
  if (response.ok) return;
  const text = await response.text();
  const body = jsonOf(text);
  const { type, message = text.slice(0, 200) } = body?.error ?? {};
  const isSheafs = !response.headers.has('x-sheaf-project') && Object.hasOwn(STATUS, String(type));
  if (isSheafs) throw new SheafError(type as ErrorCode, message);
  throw new ProviderError(`The provider answered ${response.status}: ${message}`, response, body ?? text);
}

export async function readReply(response: Response, dialect: Dialect): Promise<ChatReply> {
  const body = jsonOf(await response.text().catch(() => ''));
  if (!body) throw new ProviderError("The provider's answer was cut short, or is not JSON.", response);
  const messages = dialect.messagesOf(body);
  const text = messages
    .filter(({ role }) => role === 'assistant')
    .flatMap(({ content }) => (Array.isArray(content) ? content.map((part) => part?.text) : content))
    .join('');
  return { text, messages, response: body, ...handlingOf(response) };
}

async function* readEvents(response: Response, dialect: Dialect, signal?: AbortSignal): AsyncGenerator<Json> {
  const reader = response.body?.getReader();
  const decoder = new TextDecoder();
  const waiting: Json[] = [];
  const parser = createParser({ onEvent: ({ data }) => waiting.push(jsonOf(data)) });
  let isWhole = false;
  try {
    for (let isOpen = true; isOpen; ) {
      const chunk = await reader?.read().catch(() => signal?.throwIfAborted());
      isOpen = chunk?.done === false;
      parser.feed(isOpen ? decoder.decode(chunk?.value, { stream: true }) : '\n\n');
      for (const event of waiting.splice(0).filter(Boolean)) {
        const error = event.error ?? event.response?.error ?? (event.type === 'error' ? event : undefined);
        if (error) throw new ProviderError(`The provider broke off: ${error.message}`, response, event);
        isWhole ||= dialect.isLast(event);
        yield event;
      }
    }
  } finally {
    await reader?.cancel().catch(() => undefined);
  }
  if (!isWhole) {
    throw new ProviderError("The provider's answer was cut short. Send the request again.", response);
  }
}

export function openStream(response: Response, dialect: Dialect, signal?: AbortSignal): ChatStream {
  const events = readEvents(response, dialect, signal);
  return {
    ...handlingOf(response),
    events: () => events,
    async *[Symbol.asyncIterator]() {
      for await (const event of events) {
        const text = dialect.deltaOf(event);
        if (text) yield text;
      }
    },
  };
}
