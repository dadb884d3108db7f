import { extractFacts } from '../../cli/parse/extract';
import { Graph } from '../../worker/graph/graph';
import { indexedNames } from '../../worker/graph/snapshot';
import { findSymbols } from '../../worker/graph/targets';
import { filesOf } from './folders';

/** The graph of a one-string project, from the real parser and resolver, held in memory. */
export async function indexed(fixture) {
  const facts = new Map();
  for (const [path, source] of filesOf(fixture)) facts.set(path, await extractFacts(path, source));
  const holding = (column) => (name) =>
    [...facts.keys()].filter((path) => indexedNames(facts.get(path))[column].includes(name));
  const graph = new Graph({
    paths: () => facts.keys(),
    has: (path) => facts.has(path),
    facts: (path) => facts.get(path),
    defining: holding('defined'),
    using: holding('used'),
  });
  const symbol = (target) => findSymbols(graph, target)[0];
  return {
    graph,
    callees: (target) =>
      graph
        .callees(symbol(target))
        .filter((call) => call.target)
        .map((call) => `${call.target.path} ${graph.symbol(call.target).qualifiedName}`),
    callers: (target) => graph.callers(symbol(target)).calls.map(({ path, line }) => `${path}:${line}`),
  };
}
