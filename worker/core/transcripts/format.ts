/** One thing that a person or the assistant said. */
export interface Turn {
  role: 'user' | 'assistant';
  text: string;
  name?: string;
  timestamp?: string;
  session?: string;
  branch?: string;
}

export type TranscriptRecord = Record<string, unknown>;

export interface TranscriptFormat {
  recognises(record: TranscriptRecord): boolean;
  /** The turn in a record, or nothing for scaffolding, thinking and tool output. */
  turnOf(record: TranscriptRecord): Turn | undefined;
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** The texts of a message's content, which is a string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  if (!Array.isArray(content)) return [];
  return content
    .filter((block) => block?.type === 'text' && typeof block.text === 'string')
    .map(({ text }) => text);
}
