import { createParser } from 'eventsource-parser';
import { messageOf, SheafError } from '../core/errors';
import { logFailure } from '../log';
import type { Answer, WireFormat } from './formats/format';

const NOT_FORWARDED =
  /^(x-sheaf-|x-tokensense-|cf-|mf-|(host|connection|content-length|accept-encoding|cookie|expect)$)/;

/** Sends a request on to `base` with the caller's own key, and none of Sheaf's headers. */
export async function forward(request: Request, base: string, body: BodyInit | null): Promise<Response> {
  const { pathname, search } = new URL(request.url);
  const headers = [...request.headers].filter(([name]) => !NOT_FORWARDED.test(name));
  try {
    const { method, signal } = request;
    return await fetch(base.replace(/\/$/, '') + pathname + search, {
      method,
      headers,
      body,
      signal,
      redirect: 'manual',
    });
  } catch (error) {
    throw new SheafError(
      'unavailable',
      `The model provider at ${new URL(base).origin} can't be reached (${messageOf(error)}). Check the server's SHEAF_ANTHROPIC_URL or SHEAF_OPENAI_URL.`,
    );
  }
}

/** Passes a response's bytes through. If they make a whole answer, `onAnswer` has it before they end. */
export function observe(
  response: Response,
  format: WireFormat,
  onAnswer: (text: string) => Promise<void>,
): ReadableStream | null {
  if (!response.ok || !response.body) return response.body;
  const streamed = response.headers.get('content-type')?.includes('text/event-stream');
  const decoder = new TextDecoder();
  const answer: Answer = { text: '', complete: false };
  let whole = '';
  const events = createParser({
    onEvent({ data }) {
      try {
        format.readEvent(JSON.parse(data), answer);
      } catch {
        // `[DONE]`, or an event that we don't know: it is the client's to read.
      }
    },
  });
  return response.body.pipeThrough(
    new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        controller.enqueue(chunk);
        const text = decoder.decode(chunk, { stream: true });
        if (streamed) events.feed(text);
        else whole += text;
      },
      async flush() {
        try {
          const { text, complete } = streamed ? answer : format.readResponse(JSON.parse(whole));
          if (complete) await onAnswer(text);
        } catch (error) {
          // A parser's message would quote the answer.
          logFailure('proxy.record', error instanceof SyntaxError ? 'the response is not JSON' : error);
        }
      },
    }),
  );
}
