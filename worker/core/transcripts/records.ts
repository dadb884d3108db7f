import { type ParseError, parse } from 'jsonc-parser';
import { fieldsOf, type TranscriptRecord } from './format';

/** What stands around JSON that was written by hand or copied from a page: comments and code fences. */
const ASIDE = /^(?:\/\/|```)/;

/** Only what strict JSON refuses is given to the slower parser, which allows comments and trailing commas. */
function parsed(json: string): unknown {
  for (const read of [JSON.parse, parseLeniently]) {
    try {
      return read(json);
    } catch {
      // It is broken, or nested too deeply.
    }
  }
  return undefined;
}

function parseLeniently(json: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(json, errors, { allowTrailingComma: true });
  return errors.length === 0 ? value : undefined;
}

function linesOf(text: string): string[] {
  // `trim` takes a byte order mark too.
  const lines = text.split(/[\r\n]/).map((line) => line.trim());
  return lines.filter((line) => line && !ASIDE.test(line));
}

function opensDocument(firstLine = ''): boolean {
  return firstLine === '{' || firstLine.startsWith('[');
}

/** Whether a text that starts this way is one JSON value, which can't be read a few lines at a time. */
export function isOneDocument(start: string): boolean {
  return opensDocument(linesOf(start)[0]);
}

/** A list of messages, or a request that has one, gives each of them. */
function recordsIn(value: unknown): TranscriptRecord[] {
  const { type, role, messages } = fieldsOf(value);
  const list = type || role ? value : (messages ?? value);
  return (Array.isArray(list) ? list : [value]).map(fieldsOf);
}

/** One record a line, or all in one JSON value. A line that can't be read gives an empty record. */
export function* recordsOf(text: string): Generator<TranscriptRecord> {
  const lines = linesOf(text);
  const whole = opensDocument(lines[0]) ? parsed(lines.join('\n')) : undefined;
  if (whole) {
    yield* recordsIn(whole);
    return;
  }
  for (const line of lines) {
    const json = line.replace(/,$/, '');
    yield* recordsIn(json.startsWith('{') && json.endsWith('}') ? parsed(json) : undefined);
  }
}
