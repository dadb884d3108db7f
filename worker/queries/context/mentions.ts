import type { Mention } from '../../core/link';
import { termsOf } from '../../core/terms';
import type { Graph } from '../../graph/graph';
import type { CodeView } from '../view';

function mentionsInOutline(graph: Graph, path: string, terms: string[]): Mention[] {
  return (graph.snapshot.facts(path)?.definitions ?? [])
    .toSorted((left, right) => left.line - right.line)
    .flatMap(({ name, line, signature, doc = '' }) =>
      termsOf(`${signature || name} ${doc}`)
        .filter((term) => terms.includes(term))
        .map((term): Mention => [line, term]),
    );
}

/** Where each file mentions the terms, in order: in its whole text if there is a reader, else in its outline. */
export async function findMentions(
  { graph, reader }: CodeView,
  paths: string[],
  terms: string[],
): Promise<Map<string, Mention[]>> {
  const found = await reader?.mentions({ paths, terms });
  return new Map(paths.map((path, index) => [path, found?.[index] ?? mentionsInOutline(graph, path, terms)]));
}
