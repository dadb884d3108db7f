import { extractFacts } from '../../cli/parse/extract';
import { Graph } from '../../worker/graph/graph';
import { indexedNames } from '../../worker/graph/snapshot';
import { findSymbols } from '../../worker/graph/targets';
import { filesOf } from './folders';

/** Facts by path, as they are after the trip to the server. */
export async function factsOf(files) {
  const facts = new Map();
  for (const [path, source] of files)
    facts.set(path, JSON.parse(JSON.stringify(await extractFacts(path, source))));
  return facts;
}

export function snapshotOf(facts) {
  const names = [...facts].map(([path, each]) => ({ path, ...indexedNames(each) }));
  const holding = (column) => (name) =>
    names.filter((file) => file[column].includes(name)).map(({ path }) => path);
  return {
    paths: () => facts.keys(),
    has: (path) => facts.has(path),
    facts: (path) => facts.get(path),
    defining: holding('defined'),
    using: holding('used'),
  };
}

/** The graph of a one-string project, from the real parser and resolver, held in memory. */
export async function indexed(fixture) {
  const graph = new Graph(snapshotOf(await factsOf(filesOf(fixture))));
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
