import { messageOf } from '../../../worker/core/errors';
import { splitLines } from '../../../worker/core/lines';
import type { LinkParams } from '../../../worker/core/link';
import { type EditedFile, type LineEdit, numberedLine } from '../../../worker/core/source';
import { type Anchor, anchorsOf, handOutAnchors, isUnchanged } from './anchors';
import type { SourceContext } from './context';
import { openNewFile } from './new-file';
import { replaceFiles } from './replace-files';
import { openServedFile, type ServedFile } from './served-file';
import { hashMeant, shortenAnchors } from './short-anchors';
import { type Splice, spliceBytes } from './stored-text';
import { newSyntaxErrors } from './syntax';

/** Of a longer range, the start and the end are shown. */
const MOST_SHOWN_LINES = 40;
const MOST_SHOWN_CHARACTERS = 300;

interface Plan extends ServedFile {
  path: string;
  splices: Splice[];
  isNew: boolean;
}

function anchorOf(text: string): Anchor {
  const [, line, hash] = /^\s*(\d+):(\w{3})(?:\||\s*$)/.exec(text) ?? [];
  if (!hash) throw new Error(`"${text}" is not an anchor. Give one as read shows it, such as 12:key.`);
  return [Number(line), hash];
}

/** The lines from index `from` up to index `to`, with their anchors. */
function shownLines(path: string, lines: string[], anchors: string[], from: number, to: number): string[] {
  const first = Math.max(from, 0);
  const short = shortenAnchors(path, first + 1, anchors.slice(first, to));
  const shown = lines.slice(first, to).map((line, offset) => {
    const text = line.length > MOST_SHOWN_CHARACTERS ? `${line.slice(0, MOST_SHOWN_CHARACTERS)}…` : line;
    return numberedLine(first + offset + 1, text, short[offset]);
  });
  const half = MOST_SHOWN_LINES / 2;
  return shown.length <= MOST_SHOWN_LINES ? shown : [...shown.slice(0, half), '…', ...shown.slice(-half)];
}

function spliceOf(edit: LineEdit, lines: string[], anchors: string[]): Splice {
  const { path, insert } = edit;
  const added = splitLines(edit.text.replaceAll('\r\n', '\n'));
  if (edit.start === '0' || edit.start === undefined) return { at: 0, count: 0, lines: added };
  const start = anchorOf(edit.start);
  const end = anchorOf(edit.end ?? edit.start);
  if (end[0] < start[0]) throw new Error(`${path}: the range ends before it starts. Swap start and end.`);
  const current = { path, lines, anchors };
  const meant = ([line, word]: Anchor): Anchor => [line, hashMeant(path, line, word)];
  // A hash may happen to spell one of the words.
  if (!isUnchanged(current, meant(start), meant(end)) && !isUnchanged(current, start, end)) {
    const from = Math.min(start[0], lines.length) - 2;
    const shown = shownLines(path, lines, handOutAnchors(path, lines), from, end[0] + 1);
    throw new Error(
      [`${path}:${start[0]}-${end[0]} changed since it was read. It is now:`, ...shown].join('\n'),
    );
  }
  if (insert) return { at: insert === 'before' ? start[0] - 1 : end[0], count: 0, lines: added };
  return { at: start[0] - 1, count: end[0] - start[0] + 1, lines: added };
}

function planEdits(
  path: string,
  edits: LineEdit[],
  created: ServedFile | undefined,
  context: SourceContext,
): Plan {
  const file = created ?? openServedFile(path, context);
  if (!created && edits.some(({ start }) => start === undefined)) {
    throw new Error(`${path} exists already. Read it, and give the anchor of a line as start.`);
  }
  const anchors = anchorsOf(file.lines);
  const splices = edits.map((edit) => spliceOf(edit, file.lines, anchors));
  splices.sort((left, right) => left.at - right.at || left.count - right.count);
  let free = 0;
  for (const { at, count } of splices) {
    if (at < free) throw new Error(`Two edits overlap at ${path}:${at + 1}. Make them one.`);
    free = at + count;
  }
  return { ...file, path, splices, isNew: created !== undefined };
}

async function reportEdit(
  { path, lines: before, splices, isNew }: Plan,
  lines: string[],
): Promise<EditedFile> {
  const anchors = handOutAnchors(path, lines);
  let growth = 0;
  const regions = splices.map(({ at, count, lines: added }) => {
    const from = at + growth;
    growth += added.length - count;
    return shownLines(path, lines, anchors, from - 1, from + added.length + 1);
  });
  // The edit is made by now, so a parser's failure must not read as a refusal.
  const syntaxErrors = await newSyntaxErrors(path, `${before.join('\n')}\n`, `${lines.join('\n')}\n`).catch(
    () => [],
  );
  return { path, regions, growth, syntaxErrors, ...(isNew && { isNew }) };
}

function applied({ lines, splices }: Plan): string[] {
  return splices.reduceRight(
    (result, { at, count, lines: added }) => [...result.slice(0, at), ...added, ...result.slice(at + count)],
    lines,
  );
}

/** Applies every edit or none. All anchors refer to the files as they were before the batch. */
export async function applyEdits(
  { edits }: LinkParams<'edit'>,
  context: SourceContext,
): Promise<EditedFile[]> {
  if (!context.allowEdit) throw new Error('Editing is off. Run `sheaf up --allow-edit` in the checkout.');
  let plans: Plan[];
  try {
    const editsOf = (path: string): LineEdit[] => edits.filter((edit) => edit.path === path);
    const paths = [...new Set(edits.map(({ path }) => path))];
    const created = new Map<string, ServedFile | undefined>();
    for (const path of paths) {
      const needsNoLine = editsOf(path).every(({ start = '0' }) => start === '0');
      if (needsNoLine) created.set(path, await openNewFile(path, context));
    }
    // Nothing is awaited from here on, so no other edit comes between the check of an anchor and the write.
    plans = paths.map((path) => planEdits(path, editsOf(path), created.get(path), context));
    replaceFiles(
      plans.map(({ path, absolutePath, bytes, splices, isNew }) => {
        return { absolutePath, before: isNew ? undefined : bytes, after: spliceBytes(path, bytes, splices) };
      }),
    );
  } catch (error) {
    throw new Error(`No file was changed. ${messageOf(error)}`);
  }
  return Promise.all(plans.map((plan) => reportEdit(plan, applied(plan))));
}
