import type { Usage } from '../../ledger/prices';
import type { Env } from '../../platform/env';
import { fieldOf, itemsOf, spliced, wholeOf } from '../request/json-spans';

/** Parsed JSON from a client or a provider, of which nothing is certain. */
export type Fields = Record<string, unknown>;

/** What tells one message from another. Tool output is left out, because clients clear it as it ages. */
export interface Content {
  texts: string[];
  /** The ids of the tool calls that it makes. */
  calls: string[];
  /** The signatures of its thinking, which bind everything before it. */
  signatures: string[];
}

export interface Message extends Content {
  role: 'user' | 'assistant' | 'tool' | 'instructions';
  /** The ids of the tool calls that it answers. */
  results: string[];
}

/** What has been read of a response so far. */
export interface Answer extends Content {
  isComplete: boolean;
  id?: string;
  model?: string;
  usage?: Usage;
}

/** Texts for one user message. `leading` goes before all that the user said, and `memory` beside their words. */
export interface Insertion {
  leading: { text: string; cacheControl?: object }[];
  memory: string[];
}

/** How a request uses the provider's prompt cache. */
export interface Caching {
  /** Whether the client's own history is cached. */
  isOn: boolean;
  seconds: number;
  /** What a cache write costs against plain input, for a model whose price is not known. */
  writeRatio: number;
  /** The breakpoint to set in the message at `index`, where the format has them and one is free. */
  breakpointAt?(index: number): object | undefined;
}

/** A wire format knows where its messages and answers are, and nothing else. The body stays the caller's. */
export interface WireFormat {
  path: string;
  /** Paths that take the same history and produce no turn, such as counting its tokens. */
  sidePaths: string[];
  /** The body's list of messages. */
  field: string;
  upstream(env: Env): string;
  messageOf(item: Fields): Message;
  caching(body: Fields): Caching;
  /** Takes the JSON text of a message's content, and returns it with the insertion. */
  insert(content: string, insertion: Insertion): string;
  /** Takes the JSON text of a model's message, and returns it without its thinking. Nothing if that was all. */
  withoutThinking(message: string): string | undefined;
  /** The fields in which an app names its end user, the one that counts first. */
  endUsers(body: Fields): unknown[];
  /** The provider's name for the history that it holds itself, and that this request goes on from. */
  continues?(body: Fields): string | undefined;
  /** The name by which a later request can go on from this answer. */
  continuedAs?(body: Fields, answer: Answer): string | undefined;
  /** An event of a stream that makes the provider's SDKs throw. */
  errorEvent(message: string): string;
  readEvent(event: Fields, answer: Answer): void;
  /** Reads a response that is not streamed. */
  readResponse(response: Fields, answer: Answer): void;
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : [];
}

/** Those of `values` that are strings with something in them. */
export function stringsOf(...values: unknown[]): string[] {
  return values.filter((value): value is string => typeof value === 'string' && value !== '');
}

export function countOf(value: unknown): number {
  return typeof value === 'number' && Number.isFinite(value) && value > 0 ? value : 0;
}

/** The texts of a content, which is a string or a list of parts. */
export function textsIn(content: unknown): string[] {
  if (typeof content === 'string') return stringsOf(content);
  return listOf(content).flatMap(({ type, text }) =>
    /^(input_|output_)?text$/.test(`${type}`) ? stringsOf(text) : [],
  );
}

export function extendText(answer: Answer, delta: unknown): void {
  if (typeof delta === 'string') answer.texts.push((answer.texts.pop() ?? '') + delta);
}

/** The JSON text of a message without the thinking among its content's blocks. Nothing if no block is left. */
export function withoutThinkingBlocks(message: string): string | undefined {
  const content = fieldOf(message, wholeOf(message), 'content');
  if (!content || message[content.start] !== '[') return message;
  const blocks = itemsOf(message, content).map(({ start, end }) => message.slice(start, end));
  const kept = blocks.filter(
    (block) => !/^(redacted_)?thinking$/.test(`${fieldsOf(JSON.parse(block)).type}`),
  );
  if (kept.length === blocks.length) return message;
  return kept.length > 0 ? spliced(message, [[content, `[${kept.join(',')}]`]]) : undefined;
}
