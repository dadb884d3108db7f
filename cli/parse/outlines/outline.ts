import { createHash } from 'node:crypto';
import { type Definition, type DefinitionKind, NONE } from '../../../worker/core/facts';
import { redact } from '../../../worker/core/redact';

/** One line of an outline. It holds a name and never a value, since facts leave the machine. */
export interface Entry {
  name: string;
  kind: DefinitionKind;
  line: number;
  /** It belongs to the last entry of a smaller depth. */
  depth: number;
  /** Without this, it ends before the next entry that is not its member. */
  end?: number;
  signature?: string;
}

/**
 * A format that has an outline and no calls. These are read without a grammar: a repo has many such
 * files, templated ones are not valid, and the Markdown grammar takes over 400 MB.
 */
export interface OutlineFormat {
  name: string;
  /** Tested on the path. */
  files: RegExp;
  entries(lines: string[], source: string): Entry[];
}

const MOST_ENTRIES = 1000;
const DEEPEST_KEY = 4;
const LONGEST_NAME = 120;

function withEnds(entries: Entry[], lines: string[]): (Entry & { end: number; parent?: Entry })[] {
  const open: (Entry & { end: number })[] = [];
  const close = (depth: number, next: number): void => {
    let last = next - 1;
    while (last > 1 && lines[last - 1]?.trim() === '') last -= 1;
    while ((open.at(-1)?.depth ?? -1) >= depth) {
      const entry = open.pop();
      if (entry) entry.end ||= Math.max(last, entry.line);
    }
  };
  const placed = entries.map((entry) => {
    close(entry.depth, entry.line);
    const result = { ...entry, end: entry.end ?? 0, parent: open.at(-1) };
    open.push(result);
    return result;
  });
  close(0, lines.length + 1);
  return placed;
}

export function outlineOf(format: OutlineFormat, source: string): Definition[] {
  const lines = source.split('\n');
  const definitions: Definition[] = [];
  const kept = new Map<Entry | undefined, { index: number; level: number; keys: Set<string> }>();
  kept.set(undefined, { index: NONE, level: 0, keys: new Set() });
  for (const entry of withEnds(format.entries(lines, source), lines)) {
    const { name, kind, line, end, signature = name } = entry;
    const parent = kept.get(entry.parent);
    // The items of a list repeat their keys, and the first of each shows the shape.
    if (!parent || (kind === 'key' && (parent.level >= DEEPEST_KEY || parent.keys.has(name)))) continue;
    // Past the limit only the top level goes on, so that the end of a long file is still there.
    if (definitions.length >= (parent.index === NONE ? 2 : 1) * MOST_ENTRIES) continue;
    parent.keys.add(name);
    kept.set(entry, { index: definitions.length, level: parent.level + 1, keys: new Set() });
    const shownName = redact(name).slice(0, LONGEST_NAME);
    definitions.push({
      name: shownName,
      kind,
      line,
      start: line,
      end,
      parent: parent.index,
      signature: signature === name ? shownName : redact(signature).slice(0, LONGEST_NAME),
      hash: createHash('sha1')
        .update(lines.slice(line - 1, end).join('\n'))
        .digest('hex')
        .slice(0, 8),
    });
  }
  return definitions;
}
