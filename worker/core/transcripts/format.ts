/** One thing that a person or the assistant said. */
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
  /** See `withKeys`. */
  key?: string;
}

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
}

export interface TranscriptFormat {
  recognises(record: TranscriptRecord): boolean;
  /**
   * The turn in a record, or nothing for scaffolding, thinking and tool output. Edits go with the text
   * beside them that has the same `message`.
   */
  turnOf(record: TranscriptRecord, state: ReadingState): (Turn & { message?: string }) | undefined;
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
