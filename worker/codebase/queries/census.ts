import type { Census } from '../../core/sync';
import type { Graph } from '../../graph/graph';
import type { CodeView } from '../view';

/** Edges are derived, so counting them resolves every file. Past this many, an even sample stands for all. */
const MOST_RESOLVED = 3000;

const counted = new WeakMap<Graph, Census>();

/** The edges that leave a file or its definitions, other than CONTAINS. */
function edgesFrom(graph: Graph, path: string): number {
  const calls = graph.callsIn(path).filter(({ target }) => target).length;
  const bases = graph.symbolsIn(path).flatMap((symbol) => (symbol.bases ? graph.supertypes(symbol) : []));
  return graph.importsOf(path).length + calls + graph.referencesIn(path).length + bases.length;
}

function count(graph: Graph): Census {
  const { snapshot } = graph;
  const languages = new Map<string, number>();
  const linking: string[] = [];
  let files = 0;
  let definitions = 0;
  let tests = 0;
  for (const path of snapshot.paths()) {
    const facts = snapshot.facts(path);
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
  const sampled = sample.reduce((sum, path) => sum + edgesFrom(graph, path), 0);
  return {
    files,
    nodes: files + definitions,
    edges: definitions + Math.round((sampled * linking.length) / Math.max(sample.length, 1)),
    edgesEstimated: stride > 1,
    tests,
    languages: Object.fromEntries([...languages].sort(([, left], [, right]) => right - left)),
  };
}

export function census({ graph }: CodeView, _args: Record<string, never>): Census {
  const result = counted.get(graph) ?? count(graph);
  counted.set(graph, result);
  return result;
}
