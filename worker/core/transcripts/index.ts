import { SheafError } from '../errors';
import { redact } from '../redact';
import { claudeCode } from './claude-code';
import type { TranscriptFormat, TranscriptRecord, Turn } from './format';
import { plain } from './plain';

const FORMATS: TranscriptFormat[] = [claudeCode, plain];

export interface Transcript {
  /** Redacted. */
  turns: Turn[];
  /** Lines that are not JSON, or are in no known format. */
  badLines: number;
}

export interface Ingested {
  turns: number;
  /** The passages that were new. A long turn is several. */
  stored: number;
  badLines: number;
}

function recordOf(line: string): TranscriptRecord | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return typeof value === 'object' && value !== null ? (value as TranscriptRecord) : undefined;
  } catch {
    return undefined;
  }
}

export function readTranscript(text: string): Transcript {
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const turns: Turn[] = [];
  let badLines = 0;
  for (const line of lines) {
    const record = recordOf(line);
    const format = record && FORMATS.find((candidate) => candidate.recognises(record));
    if (!record || !format) {
      badLines += 1;
      continue;
    }
    const turn = format.turnOf(record);
    if (turn?.text) turns.push({ ...turn, text: redact(turn.text) });
  }
  if (badLines > 0 && badLines === lines.length) {
    throw new SheafError(
      'invalid',
      'No line of this transcript is in a known format. Send a Claude Code transcript, or one {"role", "content"} object per line.',
    );
  }
  return { turns, badLines };
}

/** Turns in the plain format, which is all that the CLI uploads of a transcript. */
export function writeTranscript(turns: Turn[]): string {
  return turns.map(({ text, ...rest }) => JSON.stringify({ ...rest, content: text })).join('\n');
}
