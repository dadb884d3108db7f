import type { RecordKind } from '../core/graph-records';
import type { Census } from '../core/sync';
import type { Graph } from '../graph/graph';
import { fileRecords } from '../graph/records';
import { paced } from './paced';
import type { CodeView } from './view';

/** Edges are derived, so counting them resolves every file. Past this many, an even sample stands for all. */
const MOST_RESOLVED = 3000;

const counted = new WeakMap<Graph, Census>();

const DERIVED = new Set<RecordKind>(['IMPORTS', 'CALLS', 'REFERENCES', 'INHERITS']);

/** The edges that `export graph` gives for a file, other than CONTAINS and TESTED_BY. */
function edgesFrom(graph: Graph, path: string): number {
  let edges = 0;
  for (const { kind } of fileRecords(graph, path, DERIVED)) if (DERIVED.has(kind)) edges += 1;
  return edges;
}

async function count(view: CodeView): Promise<Census> {
  const { graph } = view;
  const { snapshot } = graph;
  const languages = new Map<string, number>();
  const linking: string[] = [];
  let files = 0;
  let definitions = 0;
  let tests = 0;
  for (const path of snapshot.paths()) {
    const facts = await paced(view, () => snapshot.facts(path));
    if (!facts) continue;
    const language = facts.nature === 'binary' ? 'binary' : facts.language;
    languages.set(language, (languages.get(language) ?? 0) + 1);
    files += 1;
    definitions += facts.definitions.length;
    tests += facts.definitions.filter(({ kind }) => kind === 'test').length;
    if (facts.imports.length + facts.expressions.length > 0) linking.push(path);
  }
  const stride = Math.max(Math.ceil(linking.length / MOST_RESOLVED), 1);
  const sample = linking.filter((_, at) => at % stride === 0);
  let sampled = 0;
  for (const path of sample) sampled += await paced(view, () => edgesFrom(graph, path));
  return {
    files,
    nodes: files + definitions,
    edges: definitions + Math.round((sampled * linking.length) / Math.max(sample.length, 1)),
    edgesEstimated: stride > 1,
    tests,
    languages: Object.fromEntries([...languages].sort(([, left], [, right]) => right - left)),
  };
}

export async function census(view: CodeView, _args: Record<string, never>): Promise<Census> {
  const { graph } = view;
  const result = counted.get(graph) ?? (await count(view));
  counted.set(graph, result);
  return result;
}
