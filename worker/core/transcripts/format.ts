import type { ToolUse } from './calls';
import type { Command } from './commands';

/** What a transcript holds outside its messages' words. */
export const ACTS = ['request', 'answer', 'refusal', 'plan', 'command'] as const;
type Act = (typeof ACTS)[number];

/** One thing that a person or the assistant said or did. */
export interface Turn {
  role: 'user' | 'assistant';
  /** Empty in a turn that only edits files. */
  text: string;
  name?: string;
  timestamp?: string;
  session?: string;
  branch?: string;
  /** The files that it edited. */
  files?: string[];
  act?: Act;
  /** See `withKeys`. */
  key?: string;
  /** What the key is made from: the id of an act's tool call, or words of which `text` is only a part. */
  keyedAs?: string;
}

/** A tool call that waits for its result. */
export interface OpenCall {
  id?: string;
  name: string;
  /** How a refusal names it. */
  subject: string;
  command?: Command;
  isBackground: boolean;
  plan?: string;
  questions: { id?: string; text: string; options: [label: string, meaning: string][] }[];
}

/** A message of any transcript or wire format. */
export interface Utterance extends Partial<ToolUse> {
  role: Turn['role'];
  content?: unknown;
  /** Set when the host says that nobody typed it. */
  isByHost?: boolean;
  /** Set when the assistant has finished, so no more results will come. */
  isEnd?: boolean;
}

/** A record of a transcript. Edits go with the text beside them that has the same `message`. */
type Entry = Utterance & Omit<Turn, 'text' | 'keyedAs'> & { message?: string };

export type TranscriptRecord = Record<string, unknown>;

/** What earlier lines of a transcript said of the later ones. It is kept between incremental reads. */
export interface ReadingState {
  session?: string;
  branch?: string;
  /** Where the session began. */
  cwd?: string;
  isSubagent?: boolean;
  /** The key of the last turn. */
  lastKey?: string;
  calls?: OpenCall[];
}

export interface TranscriptFormat {
  recognises(record: TranscriptRecord): boolean;
  /** Nothing for a record that is only scaffolding. */
  entryOf(record: TranscriptRecord, state: ReadingState): Entry | undefined;
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** An object's fields, and none for any other value. */
export function fieldsOf(value: unknown): TranscriptRecord {
  return typeof value === 'object' && value !== null ? (value as TranscriptRecord) : {};
}

const TEXT_BLOCKS: unknown[] = ['text', 'input_text', 'output_text'];

/** The texts of a message's content, which is a string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  if (!Array.isArray(content)) return [];
  return content
    .filter((block) => TEXT_BLOCKS.includes(block?.type) && typeof block.text === 'string')
    .map(({ text }) => text);
}
