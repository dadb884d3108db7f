import { createHash } from 'node:crypto';
import { messageOf } from '../../../worker/core/errors';
import type { LinkParams } from '../../../worker/core/link';
import type { LineRange, SourceReply } from '../../../worker/core/source';
import { handOutAnchors } from './anchors';
import type { SourceContext } from './context';
import { openServedFile } from './served-file';

/** Several times what a reply can hold for most text, and far less than a socket's message. */
const MOST_CHARACTERS = 100_000;
const MOST_REMEMBERED = 5000;

/** The ranges that a session was shown, by session and version of a file. The latest is last. */
const shown = new Map<string, LineRange[]>();

interface OpenFile {
  lines: string[];
  anchors?: string[];
  /** Names this version of the file for this session. */
  key: string;
}

/** Opens each file once. */
function fileOpener(context: SourceContext, session = ''): (path: string) => OpenFile {
  const opened = new Map<string, OpenFile>();
  return (path) => {
    const known = opened.get(path);
    if (known) return known;
    const { lines, bytes } = openServedFile(path, context);
    const anchors = context.allowEdit ? handOutAnchors(path, lines) : undefined;
    const key = createHash('sha1')
      .update(`${session}\0${context.checkout.id}\0${path}\0`)
      .update(bytes)
      .digest('base64');
    opened.set(path, { lines, anchors, key });
    return { lines, anchors, key };
  };
}

function leadingLines(lines: string[]): string[] {
  const kept: string[] = [];
  let room = MOST_CHARACTERS;
  for (const line of lines) {
    if (room <= 0) break;
    kept.push(line.slice(0, MOST_CHARACTERS));
    room -= line.length + 1;
  }
  return kept;
}

export function excerpts({ ranges, session }: LinkParams<'excerpts'>, context: SourceContext): SourceReply[] {
  const open = fileOpener(context, session);
  return ranges.map((range) => {
    try {
      const file = open(range.path);
      const end = Math.min(range.end, file.lines.length);
      const lines = leadingLines(file.lines.slice(range.start - 1, end));
      const anchors = file.anchors?.slice(range.start - 1, range.start - 1 + lines.length);
      const seen = shown.get(file.key)?.some((old) => old.start <= range.start && end <= old.end);
      return { lines, end, anchors, seen };
    } catch (error) {
      return { refused: messageOf(error) };
    }
  });
}

export function markShown({ ranges, session }: LinkParams<'markShown'>, context: SourceContext): null {
  const open = fileOpener(context, session);
  for (const range of ranges) {
    const { key } = open(range.path);
    const others = (shown.get(key) ?? []).filter(({ start, end }) => start < range.start || range.end < end);
    shown.delete(key);
    shown.set(key, [...others, range]);
  }
  for (const oldest of shown.keys()) {
    if (shown.size <= MOST_REMEMBERED) break;
    shown.delete(oldest);
  }
  return null;
}
