import type { Detail } from '../../core/detail';
import { numberedLines } from '../../core/source';
import type { Place } from '../place';
import { routeNote } from '../routes';
import type { SourceReader } from '../source-reader';
import type { Comparison } from './comparison';
import { isStillInherited } from './left-behind';
import { type SymbolChange, subjectOf } from './symbol-diff';

export interface ChangedSymbol extends Place {
  /** A symbol with a new name is `removed`, and `added` with `renamedFrom`. */
  change: Exclude<SymbolChange['change'], 'renamed'>;
  renamedFrom?: string;
  renamedTo?: string;
  /** All that changed in it is the name of something that was renamed. */
  followsRename?: boolean;
}

const MOST_WITH_SOURCE = 20;
const MOST_PIECES = 300;
/** A hunk is cut into pieces, so that a long one is shown in part. */
const LINES_IN_PIECE = 40;
const LONGEST_LINE = 300;
const WORDING = { signature: 'signature changed', body: 'body changed', listed: '' };

function noteOf(entry: SymbolChange, detail: Detail, comparison: Comparison): string {
  const { change, before, after } = entry;
  const wording = change in WORDING ? WORDING[change as keyof typeof WORDING] : change;
  if (change === 'renamed')
    return `→ ${after.name}${before.path === after.path ? '' : `, moved from ${before.path}`}`;
  if (change === 'moved') return `moved from ${before.path}`;
  if (change === 'removed' && isStillInherited(before, comparison))
    return 'removed, and a base class supplies it';
  if (detail === 'minimal') return wording;
  return `${wording}: ${change === 'signature' ? `${before.signature} → ${after.signature}` : subjectOf(entry).signature}`;
}

export async function describeSymbols(
  changes: SymbolChange[],
  followers: Set<SymbolChange>,
  comparison: Comparison,
  { detail, reader }: { detail: Detail; reader?: SourceReader },
): Promise<ChangedSymbol[]> {
  const describeOne = async (entry: SymbolChange, rank: number): Promise<ChangedSymbol[]> => {
    const { path, line, qualifiedName: name, start, end } = subjectOf(entry);
    const wantsSource = detail === 'full' && entry.after && rank < MOST_WITH_SOURCE;
    const text = wantsSource ? await reader?.read({ path }) : undefined;
    const source = text?.split('\n').slice(start - 1, end);
    const numbered = source && numberedLines(start, { lines: source });
    const routes = entry.after && entry.change !== 'renamed' && routeNote(comparison.current, entry.after);
    const note = [routes, noteOf(entry, detail, comparison)].filter(Boolean).join(' ');
    if (entry.change !== 'renamed') {
      return [
        {
          path,
          line,
          name,
          change: entry.change,
          note,
          source,
          numbered,
          followsRename: followers.has(entry) || undefined,
        },
      ];
    }
    const renamedFrom = entry.before.qualifiedName;
    return [
      { path, line, name: renamedFrom, change: 'removed', note, renamedTo: name },
      { path, line, name, change: 'added', note: 'added', source, renamedFrom },
    ];
  };
  return (await Promise.all(changes.map(describeOne))).flat();
}

/** The diff of `paths`, in their order. */
export function describeDiff(paths: string[], { diffs }: Comparison): Place[] {
  const pieces = paths.flatMap((path) =>
    (diffs.get(path)?.hunks ?? []).flatMap(({ oldStart, newStart, lines }) => {
      const shown = lines.map((line) =>
        line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE).toWellFormed()}…` : line,
      );
      return Array.from({ length: Math.ceil(shown.length / LINES_IN_PIECE) }, (_, at) => {
        const above = shown.slice(0, at * LINES_IN_PIECE);
        const passed = (sign: string): number => above.filter((line) => !line.startsWith(sign)).length;
        const header = `@@ -${oldStart + passed('+')} +${newStart + passed('-')} @@`;
        return {
          path,
          line: 0,
          name: '',
          numbered: [header, ...shown.slice(above.length, above.length + LINES_IN_PIECE)],
        };
      });
    }),
  );
  return pieces.slice(0, MOST_PIECES);
}
