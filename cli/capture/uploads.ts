import { parse } from 'node:path';
import type { SessionEvent } from '../../worker/core/sessions';
import { writeTranscript } from '../../worker/core/transcripts';
import type { Turn } from '../../worker/core/transcripts/format';
import type { Upload } from '../client/sessions';
import { realPath } from '../system/paths';
import { shortHash } from '../system/short-hash';

/** Small enough to go up within a hook's time on a slow line. */
const UPLOAD_CHARACTERS = 500_000;

/** The session of a transcript whose lines name none. Cursor names the file after it. */
export function sessionOfFile(path: string): string {
  const name = parse(path)
    .name.replace(/[^\p{L}\p{N}._-]+/gu, '-')
    .slice(0, 100);
  if (/^[0-9a-f]{8}-[0-9a-f-]{27}$/i.test(name)) return name;
  return `${name}-${shortHash(realPath(path), 6)}`;
}

/** One session's turns as uploads. Only the last has the event, and it goes even when there are no turns. */
export function uploadsOf(
  turns: Turn[],
  origin: Omit<Upload, 'lines' | 'event'>,
  event: SessionEvent,
): Upload[] {
  const batches: Turn[][] = [];
  let room = 0;
  for (const turn of turns) {
    const size = turn.text.length + 200;
    if (size > room) {
      batches.push([]);
      room = UPLOAD_CHARACTERS;
    }
    batches.at(-1)?.push({ ...turn, session: undefined });
    room -= size;
  }
  if (batches.length === 0 && event !== 'stop') batches.push([]);
  return batches.map((batch, index) => ({
    ...origin,
    lines: writeTranscript(batch),
    event: index === batches.length - 1 ? event : 'stop',
  }));
}
