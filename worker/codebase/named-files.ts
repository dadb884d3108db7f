import type { Source } from '../core/ledger';
import type { Snapshot } from '../graph/snapshot';

/** No agent would have opened more files than this for one question. */
const MOST_FILES = 10;

/** The first files that a query's result names, with their sizes. The query has just loaded their facts. */
export function filesNamedIn(result: unknown, snapshot: Snapshot): Source[] {
  const paths = new Set<string>();
  const visit = (value: unknown): void => {
    if (typeof value !== 'object' || value === null) return;
    if ('path' in value && typeof value.path === 'string' && snapshot.has(value.path)) paths.add(value.path);
    for (const inner of Object.values(value)) {
      if (paths.size >= MOST_FILES) return;
      visit(inner);
    }
  };
  visit(result);
  return [...paths].map((path) => ({ key: path, tokens: snapshot.facts(path)?.tokens ?? 0 }));
}
