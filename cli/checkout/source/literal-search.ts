import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../system/text';
import type { SourceContext } from './context';
import { readServedLines } from './served-file';

// Starting ripgrep takes longer than searching a small checkout, so a link keeps such a checkout's text.

const MOST_KEPT_BYTES = 12_000_000;
/** A checkout that nobody searches gives its text back. */
const KEPT_MS = 60_000;

/** Where a line matches. The column counts bytes from 1, as ripgrep's does. */
export type Hit = [line: number, column: number];

type Texts = Map<string, { key: string; lowered: string }>;

const kept = new WeakMap<SourceContext['syncer'], { texts: Texts; expiry: NodeJS.Timeout }>();

function loweredText(file: string): string {
  try {
    return decodeText(readFileSync(file))?.toLowerCase() ?? '';
  } catch {
    return '';
  }
}

/** Each file's text in lower case, as of the snapshot. Nothing for a checkout that is too large to keep. */
export function loadTexts({ checkout, syncer }: SourceContext): Map<string, { lowered: string }> | undefined {
  const { files } = syncer.state;
  let bytes = 0;
  for (const { size } of files.values()) bytes += size;
  if (bytes > MOST_KEPT_BYTES) return void kept.delete(syncer);
  const earlier = kept.get(syncer);
  clearTimeout(earlier?.expiry);
  const texts: Texts = new Map();
  for (const [path, { key }] of files) {
    const known = earlier?.texts.get(path);
    texts.set(path, known?.key === key ? known : { key, lowered: loweredText(join(checkout.root, path)) });
  }
  kept.set(syncer, { texts, expiry: setTimeout(() => kept.delete(syncer), KEPT_MS).unref() });
  return texts;
}

function findHits(path: string, text: string, context: SourceContext): Hit[] {
  const ignoresCase = text === text.toLowerCase();
  return readServedLines(path, context).flatMap((line, index): Hit[] => {
    const at = (ignoresCase ? line.toLowerCase() : line).indexOf(text);
    return at < 0 ? [] : [[index + 1, Buffer.byteLength(line.slice(0, at)) + 1]];
  });
}

/** The lines that hold a text of one line, in any case unless it has a capital. Nothing if ripgrep is needed. */
export function findLiteral(
  text: string,
  paths: string[],
  context: SourceContext,
): Map<string, Hit[]> | undefined {
  const texts = /[\r\n]/.test(text) ? undefined : loadTexts(context);
  if (!texts) return undefined;
  const lowered = text.toLowerCase();
  const holders = paths.filter((path) => texts.get(path)?.lowered.includes(lowered));
  const hits = holders.map((path): [string, Hit[]] => [path, findHits(path, text, context)]);
  return new Map(hits.filter(([, found]) => found.length > 0));
}

/** Those of `paths` that may hold one of `words`. Nothing if ripgrep is needed. */
export function findHolders(words: string[], paths: string[], context: SourceContext): string[] | undefined {
  const texts = loadTexts(context);
  const lowered = words.map((word) => word.toLowerCase());
  return texts && paths.filter((path) => lowered.some((word) => texts.get(path)?.lowered.includes(word)));
}
