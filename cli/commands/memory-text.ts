import { counted } from '../../worker/core/counts';
import {
  type Change,
  type Forgotten,
  type Memory,
  type MemoryHistory,
  type Restored,
  type ShownMemory,
  shortId,
  sourceOf,
} from '../../worker/core/memory';

const PREVIEW_CHARACTERS = 120;

/** Stored text may hold escape sequences, which a terminal would obey. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '');

function labelOf(memory: Memory & Partial<ShownMemory>): string {
  const { id, saidAt, pinned, supersededBy, remark } = memory;
  const marks = [pinned && 'pinned', supersededBy && `superseded by ${shortId(supersededBy)}`, remark].filter(
    Boolean,
  );
  return `${shortId(id)}  ${saidAt.slice(0, 10)}  ${sourceOf(memory)}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`;
}

export function lineOf(memory: Memory): string {
  const characters = [...memory.text.replace(/\s+/g, ' ')];
  const ending = characters.length > PREVIEW_CHARACTERS ? '…' : '';
  return printable(`${labelOf(memory)}: ${characters.slice(0, PREVIEW_CHARACTERS).join('')}${ending}`);
}

function changeOf({ action, by, at }: Change): string {
  return `${action} by ${by} on ${at.slice(0, 10)}`;
}

export function describeHistory({ memory, replaced, replacedBy, sources, around }: MemoryHistory): string {
  const { author, session, branch, files, changes = [] } = memory;
  const fields = Object.entries({ author, session, branch, edited: files.join(', ') })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}: ${value}`);
  const sections = Object.entries({
    'Replaced by': replacedBy,
    Replaces: replaced,
    'Made from': sources,
    'Said around it': around,
  })
    .filter(([, memories]) => memories.length > 0)
    .map(([title, memories]) => [`${title}:`, ...memories.map(lineOf)].join('\n  '));
  return printable(
    [[labelOf(memory), ...fields, ...changes.map(changeOf)].join('\n'), memory.text, ...sections].join(
      '\n\n',
    ),
  );
}

function section(title: string, memories: Memory[], count = memories.length): string[] {
  const others = count > memories.length ? [`… and ${count - memories.length} more`] : [];
  return count > 0 ? [[`${title}:`, ...memories.map(lineOf), ...others].join('\n  ')] : [];
}

export function describeRestored({ restored, undone }: Restored): string {
  return [...section('Current again', restored), ...section('Now history', undone)].join('\n');
}

/** A server of 0.1.0 sends neither `restored` nor `remaining`. */
export function describeForgotten(forgotten: Forgotten): string {
  const { dryRun, count, memories, restored = [], remaining = { count: 0, memories: [] } } = forgotten;
  const { unreadable = 0 } = remaining;
  if (count + remaining.count + unreadable === 0) return 'No memory matches.';
  const documents = new Set(memories.flatMap(({ document }) => document ?? []));
  const hidden = counted(unreadable, 'private memory', 'private memories');
  return [
    ...memories.map(lineOf),
    ...(count > memories.length && memories.length > 0 ? [`… and ${count - memories.length} more`] : []),
    `${dryRun ? 'Would forget' : 'Forgot'} ${counted(count, 'memory', 'memories')}.`,
    ...[...documents].map((name) => printable(`That is all of the document ${name}.`)),
    ...section(dryRun ? 'Would be current again' : 'Current again', restored),
    ...section('Still holding those words', remaining.memories, remaining.count),
    ...(unreadable > 0
      ? [`Those words are in ${hidden} of other people or end users. --match with --everyone forgets them.`]
      : []),
  ].join('\n');
}
