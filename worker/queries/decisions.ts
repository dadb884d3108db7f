import { shortId } from '../core/memory';
import { fileNameOf } from '../core/nearness';
import type { CodeInView, Decision, MemoryTie, Whereabouts } from '../core/ties';
import type { Graph } from '../graph/graph';
import { leafOf } from '../graph/mentions';
import { namesInView, whereaboutsOf } from '../graph/ties';
import type { CodeView } from './view';

function decisionOf(tie: MemoryTie, now: Whereabouts, person: string): Decision {
  const { path = tie.path, name = tie.name, isChanged } = now;
  const author = tie.author === person ? '' : ` by ${tie.author}`;
  const renamed = name === tie.name ? '' : `; ${tie.name} is now ${name}`;
  const state = isChanged
    ? `; ${name ?? fileNameOf(path)} ${now.path ? 'has changed since' : 'is gone'}`
    : renamed;
  const line = `[${shortId(tie.memory)} ${tie.saidAt.slice(0, 10)} ${tie.kind}${author}${state}] ${tie.decision}`;
  return { id: tie.memory, path, name, isChanged, line };
}

/** The bare names and the shapes of the symbols shown. They find ties that were made while the code was in another file. */
function anchorsOf(graph: Graph, shown: Map<string, Set<string>>): string[] {
  const names = [...shown].flatMap(([path, symbols]) => [...symbols, graph.symbolsIn(path)[0]?.name ?? '']);
  const shapes = [...shown].flatMap(([path, symbols]) =>
    graph.symbolsIn(path).flatMap(({ qualifiedName, shape }) => (symbols.has(qualifiedName) && shape) || []),
  );
  return [...new Set([...names.map(leafOf), ...shapes])];
}

/**
 * What notes and summaries say about the code in view, one line for each memory: notes first, then those about
 * a symbol, then the newest. It costs one call to the Project object, and none to Postgres.
 */
export async function findDecisions(
  view: CodeView,
  { inView, limit = 5 }: { inView: CodeInView[]; limit?: number },
): Promise<Decision[]> {
  if (inView.length === 0) return [];
  const shown = new Map<string, Set<string>>();
  for (const code of inView) {
    // A review names symbols that a change has just removed.
    const names = [...namesInView(view.graph, code), ...(code.name ? [code.name] : [])];
    shown.set(code.path, new Set([...(shown.get(code.path) ?? []), ...names]));
  }
  const ties = await view.tiesNear([...shown.keys()], anchorsOf(view.graph, shown));
  const rank = ({ kind, name }: MemoryTie): number =>
    Number(kind !== 'note') * 2 + Number(name === undefined);
  const decisions = new Map<string, Decision>();
  for (const tie of ties.toSorted(
    (left, right) => rank(left) - rank(right) || right.saidAt.localeCompare(left.saidAt),
  )) {
    if (decisions.size === limit) break;
    if (decisions.has(tie.memory)) continue;
    const now = whereaboutsOf(view.graph, tie);
    const { path = tie.path, name = tie.name } = now;
    const isShown = name === undefined ? shown.has(path) : shown.get(path)?.has(name);
    if (isShown) decisions.set(tie.memory, decisionOf(tie, now, view.person));
  }
  return [...decisions.values()];
}
