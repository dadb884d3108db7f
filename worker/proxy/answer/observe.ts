import { waitUntil } from 'cloudflare:workers';
import { logFailure } from '../../platform/log';
import type { Answer, WireFormat } from '../formats/format';
import { AnswerReader } from './answer-reader';

/** How long the end of a response waits for its record. The record goes on after that. */
const RECORD_WAIT_MS = 3000;

/** How long a whole answer waits for more bytes, since its usage may follow it. */
const TRAILER_MS = 3000;

const DROPPED =
  "The provider's connection to Sheaf dropped before the answer was complete. Send the request again.";

/**
 * Passes a response's bytes through as they come. However it ends, `onEnd` gets what was read of the answer,
 * once. A whole response closes only after that, so a client that has it can rely on its being stored.
 */
export function observed(
  source: ReadableStream<Uint8Array>,
  format: WireFormat,
  hangUp: AbortSignal,
  onEnd: (answer: Answer) => Promise<void>,
): ReadableStream<Uint8Array> {
  const chunks = source.getReader();
  const reader = new AnswerReader(format);
  let recording: Promise<void> | undefined;
  let trailer: ReturnType<typeof setTimeout> | undefined;
  const ended = Promise.withResolvers<void>();
  const end = (): Promise<void> => {
    if (trailer) clearTimeout(trailer);
    recording ??= onEnd(reader.end()).catch((error) => logFailure('proxy.record', error));
    waitUntil(recording);
    ended.resolve();
    return recording;
  };
  // Codex hangs up as soon as it has the last event.
  hangUp.addEventListener('abort', end);
  // A whole answer is recorded even if no word of a hang-up comes, and the stream is just no longer read.
  const endAfterSilence = (): void => {
    if (trailer) clearTimeout(trailer);
    else waitUntil(ended.promise);
    trailer = setTimeout(end, TRAILER_MS);
  };

  let drop: { error: unknown } | undefined;
  return new ReadableStream(
    {
      async pull(controller) {
        if (drop) throw drop.error;
        try {
          const { done, value } = await chunks.read();
          if (done) {
            await Promise.race([end(), scheduler.wait(RECORD_WAIT_MS)]);
            return controller.close();
          }
          controller.enqueue(value);
          reader.feed(value);
          if (reader.isComplete && !recording) endAfterSilence();
        } catch (error) {
          end();
          if (!reader.isMidStream) throw error;
          // workerd ends a failed body as if it were whole, and SDKs would take half an answer for all of it.
          controller.enqueue(new TextEncoder().encode(`\n\n${format.errorEvent(DROPPED)}`));
          drop = { error };
        }
      },
      cancel(reason) {
        end();
        return chunks.cancel(reason);
      },
    },
    // Nothing is queued, so an error can't overtake the bytes before it.
    { highWaterMark: 0 },
  );
}
