import {
  type Forgotten,
  type Memory,
  type MemoryHistory,
  type ShownMemory,
  shortId,
  sourceOf,
} from '../../worker/core/memory';
import { counted } from './command';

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

export function describeHistory({ memory, replaced, replacedBy, sources, around }: MemoryHistory): string {
  const { author, session, branch, files } = memory;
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
  return printable([[labelOf(memory), ...fields].join('\n'), memory.text, ...sections].join('\n\n'));
}

export function describeForgotten({ dryRun, count, memories }: Forgotten): string {
  if (count === 0) return 'No memory matches.';
  const others = count > memories.length ? [`… and ${count - memories.length} more`] : [];
  const total = `${dryRun ? 'Would forget' : 'Forgot'} ${counted(count, 'memory', 'memories')}.`;
  return [...memories.map(lineOf), ...others, total].join('\n');
}
