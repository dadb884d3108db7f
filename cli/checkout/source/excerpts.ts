import { createHash } from 'node:crypto';
import { messageOf } from '../../../worker/core/errors';
import { leadingLines, ShownRanges } from '../../../worker/core/lines';
import type { LinkParams } from '../../../worker/core/link';
import type { SourceReply } from '../../../worker/core/source';
import { handOutAnchors } from './anchors';
import type { SourceContext } from './context';
import { openServedFile } from './served-file';
import { shortenAnchors } from './short-anchors';

const shown = new ShownRanges();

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

export function excerpts({ ranges, session }: LinkParams<'excerpts'>, context: SourceContext): SourceReply[] {
  const open = fileOpener(context, session);
  return ranges.map((range) => {
    try {
      const file = open(range.path);
      const end = Math.min(range.end, file.lines.length);
      const lines = leadingLines(file.lines.slice(range.start - 1, end));
      const anchors = file.anchors?.slice(range.start - 1, range.start - 1 + lines.length);
      const seen = shown.covers(file.key, { ...range, end });
      const shortAnchors = anchors && shortenAnchors(range.path, range.start, anchors);
      return { lines, end, anchors, shortAnchors, seen };
    } catch (error) {
      return { refused: messageOf(error) };
    }
  });
}

export function markShown({ ranges, session }: LinkParams<'markShown'>, context: SourceContext): null {
  const open = fileOpener(context, session);
  for (const range of ranges) shown.add(open(range.path).key, range);
  return null;
}
