import { SheafError } from '../errors';
import { redact } from '../redact';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { cursor } from './cursor';
import { relativeTo } from './edits';
import type { ReadingState, TranscriptFormat, Turn } from './format';
import { chainKeys, type KeyedTurn } from './keys';
import { turnsIn } from './meant';
import { plain } from './plain';
import { recordsOf } from './records';

const FORMATS: TranscriptFormat[] = [claudeCode, codex, cursor, plain];

export interface Transcript {
  /** Redacted. */
  turns: KeyedTurn[];
  /** Lines in a known format, whether or not anything was said in them. */
  goodLines: number;
  /** Lines that are not JSON, or are in no known format. */
  badLines: number;
}

export interface Ingested {
  turns: number;
  /** The passages that were new. A long turn is several. */
  stored: number;
  badLines: number;
  /** Set when the turns are safe with their session, and not yet searchable. */
  queued?: true;
}

function hasWords({ text, keyedAs }: Turn): boolean {
  return Boolean(text || keyedAs);
}

/** Reads whole lines of any known format. To read a transcript in parts, pass the same `state` to each. */
export async function readTranscript(text: string, state: ReadingState = {}): Promise<Transcript> {
  const turns: Turn[] = [];
  const counts = { goodLines: 0, badLines: 0 };
  let lastMessage: string | undefined;
  for (const record of recordsOf(text)) {
    const format = FORMATS.find((candidate) => candidate.recognises(record));
    counts[format ? 'goodLines' : 'badLines'] += 1;
    const entry = format?.entryOf(record, state);
    if (!entry) continue;
    const { message, files: edited = [], name, act, key, timestamp, session, branch } = entry;
    const { acts, words } = turnsIn(entry, state);
    for (const done of acts) turns.push({ ...done, timestamp, session, branch });
    if (acts.length > 0) lastMessage = undefined;
    if (!hasWords(words) && edited.length === 0) continue;
    const turn = { ...words, name, act, key, timestamp, session, branch };
    const files = edited.map((file) => redact(relativeTo(state.cwd, file)));
    const last = turns.at(-1);
    // Two texts are never joined: their keys would depend on whether a capture fell between them.
    if (last && message && message === lastMessage && !(hasWords(last) && hasWords(turn))) {
      if (hasWords(turn)) Object.assign(last, words);
      for (const file of files) {
        last.files ??= [];
        last.files.push(file);
      }
    } else {
      turns.push(files.length > 0 ? { ...turn, files } : turn);
    }
    lastMessage = message;
  }
  const { keyed, lastKey } = await chainKeys(turns, state.lastKey);
  state.lastKey = lastKey || undefined;
  return { turns: keyed, ...counts };
}

/** Refuses what is no transcript at all. A few bad lines among good ones are only counted. */
export function requireKnownFormat({ goodLines, badLines }: Omit<Transcript, 'turns'>, what: string): void {
  if (goodLines > 0 || badLines === 0) return;
  throw new SheafError(
    'invalid',
    `No line of ${what} is in a known format. Send a Claude Code, Codex or Cursor transcript, or one {"role", "content"} object per line.`,
  );
}

/** Turns in the plain format, which is all that the CLI uploads of a transcript. */
export function writeTranscript(turns: Turn[]): string {
  return turns.map(({ text, ...rest }) => JSON.stringify({ ...rest, content: text })).join('\n');
}
