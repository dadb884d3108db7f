import type { Detail } from '../../core/detail';
import type { CodeSymbol, Graph } from '../../graph/graph';
import { shortSignature } from '../describe';
import { paced } from '../paced';
import type { Answer, Place } from '../place';
import { calleesOf, calleesOnCall, keyOf } from '../uses';
import type { CodeView } from '../view';
import type { Target } from './relation';

const MOST_VISITED = 20_000;

/** How a symbol was reached. Without a line, it implements the one before it. */
interface Step {
  symbol: CodeSymbol;
  from?: Step;
  line?: number;
}

function stepsFrom(graph: Graph, step: Step): Step[] {
  const overrides = step.symbol.kind === 'method' ? graph.implementations(step.symbol) : [];
  const calls = step.from ? calleesOnCall(graph, step.symbol) : calleesOf(graph, step.symbol);
  return [
    ...calls.map(({ callee, line }) => ({ symbol: callee, from: step, line })),
    ...overrides.map((symbol) => ({ symbol, from: step })),
  ];
}

/** The end of the shortest chain, or whether the search gave up before it had seen all. */
async function findShortestChain(
  view: CodeView,
  from: Target,
  to: Target,
): Promise<Step | 'none' | 'too far'> {
  const goals = new Set(to.symbols.map(keyOf));
  const visited = new Set(from.symbols.map(keyOf).filter((key) => !goals.has(key)));
  const queue: Step[] = from.symbols.map((symbol) => ({ symbol }));
  for (const step of queue) {
    if (queue.length > MOST_VISITED || view.pace?.isStopped) return 'too far';
    for (const next of await paced(view, () => stepsFrom(view.graph, step))) {
      const key = keyOf(next.symbol);
      if (goals.has(key)) return next;
      if (!visited.has(key)) queue.push(next);
      visited.add(key);
    }
  }
  return 'none';
}

function placesOf(last: Step, detail: Detail): Place[] {
  const signed = (symbol: CodeSymbol): string =>
    detail === 'standard' ? ` · ${shortSignature(symbol)}` : '';
  const { path, line, qualifiedName } = last.symbol;
  const places: Place[] = [
    { path, line, name: qualifiedName, note: signed(last.symbol).trim() || undefined },
  ];
  for (let step = last; step.from; step = step.from) {
    const { symbol } = step.from;
    const note = `${step.line ? 'calls' : 'is implemented by'} ${step.symbol.qualifiedName}${signed(symbol)}`;
    places.unshift({ path: symbol.path, line: step.line ?? symbol.line, name: symbol.qualifiedName, note });
  }
  return places;
}

/** The shortest chain of calls from one target to another, else the one that runs the other way. */
export async function chain(view: CodeView, from: Target, to: Target, detail: Detail): Promise<Answer> {
  const forward = await findShortestChain(view, from, to);
  if (typeof forward === 'object')
    return [{ title: 'shortest chain of calls', places: placesOf(forward, detail) }];
  const limit = forward === 'too far' ? ` within ${MOST_VISITED} symbols` : '';
  const nothing = `No static chain of calls from ${from.label} to ${to.label}${limit}.`;
  const backward = await findShortestChain(view, to, from);
  if (typeof backward === 'object')
    return [nothing, { title: 'the other way', places: placesOf(backward, detail) }];
  return [`${nothing} callees shows where calls can't be followed.`];
}
