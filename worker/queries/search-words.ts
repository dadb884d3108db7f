import { addSource } from './add-source';
import { likelyFiles } from './context';
import { type Leads, rankCode } from './context/rank';
import { bestSymbols } from './context/starting-files';
import { definitionPlace } from './describe';
import type { Answer, Place } from './place';
import type { TextRequest } from './search-text';
import type { CodeView } from './view';

/** The places that plain words describe, ranked as for a task. Empty when they are not about this code. */
export async function searchWords(
  view: CodeView,
  { query, glob, near, leads, detail, expand, budget }: TextRequest & { expand: number; leads?: Leads },
): Promise<Answer> {
  const { graph } = view;
  const files = near && graph.snapshot.has(near) ? [near] : [];
  const ranking = await rankCode(view, { task: query, glob, files, leads });
  if (ranking.files.length === 0) return [];
  const places = likelyFiles(ranking).flatMap((file, rank): Place[] => {
    const symbols = bestSymbols(graph, file);
    if (symbols.length === 0) return [{ path: file.path, line: file.spans[0]?.start ?? 0, name: '' }];
    const brief = detail === 'full' ? 'standard' : detail;
    return symbols.map((symbol, at) =>
      definitionPlace(symbol, at === 0 && rank < expand && view.reader ? 'full' : brief),
    );
  });
  const bodies = places.filter(({ end }) => end !== undefined);
  await addSource(view, bodies, budget * 0.6);
  return [{ title: 'best matches for these words', places }];
}
