import { createParser } from 'eventsource-parser';
import { LIMITS } from '../../core/limits';
import { type Answer, type Fields, fieldsOf, type WireFormat } from '../formats/format';

function fieldsIn(json: string): Fields | undefined {
  try {
    return fieldsOf(JSON.parse(json));
  } catch {
    // `[DONE]`, a body that was cut short, or something that is only the client's to read.
    return undefined;
  }
}

/** Reads an answer from the bytes of a response, wherever they are split. */
export class AnswerReader {
  readonly #format: WireFormat;
  readonly #answer: Answer = { texts: [], calls: [], signatures: [], isComplete: false };
  readonly #decoder = new TextDecoder();
  readonly #events = createParser({
    onEvent: ({ data }) => this.#format.readEvent(fieldsIn(data) ?? {}, this.#answer),
  });
  /** Told from the first character, because compatible servers often give a stream the wrong type. */
  #isStream: boolean | undefined;
  #whole = '';

  constructor(format: WireFormat) {
    this.#format = format;
  }

  feed(chunk: Uint8Array): void {
    const text = this.#decoder.decode(chunk, { stream: true });
    if (text.trim()) this.#isStream ??= !text.trimStart().startsWith('{');
    if (this.#isStream) this.#events.feed(text);
    else if (this.#whole.length < LIMITS.proxyBytes) this.#whole += text;
  }

  get isComplete(): boolean {
    return this.#answer.isComplete;
  }

  /** Whether the bytes so far are a stream that lacks its last event. */
  get isMidStream(): boolean {
    return this.#isStream === true && !this.#answer.isComplete;
  }

  end(): Answer {
    // Some servers leave out the blank line after the last event.
    if (this.#isStream) this.#events.feed('\n\n');
    const response = this.#isStream ? undefined : fieldsIn(this.#whole);
    if (response && !response.error) this.#format.readResponse(response, this.#answer);
    return this.#answer;
  }
}
