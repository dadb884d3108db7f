import type { Decision } from '../core/ties';
import type { CodeSymbol, Graph } from '../graph/graph';
import { findSymbols } from '../graph/targets';
import { findDecisions } from './decisions';
import { paced } from './paced';
import type { Place } from './place';
import type { CodeView } from './view';

export interface Listing {
  total: number;
  /** The first of them. */
  places: Place[];
}

/** All that is known of one symbol. */
export interface Profile extends Place {
  signature: string;
  doc?: string;
  callers: Listing;
  callees: Listing;
  tests: Listing;
  members: Listing;
  decisions: Decision[];
}

const MOST_LISTED = 100;
const MOST_DECISIONS = 20;

function placeOf({ qualifiedName, path, line, kind }: CodeSymbol): Place {
  return { name: qualifiedName, path, line, kind };
}

function listing(places: Place[]): Listing {
  const distinct = [...new Map(places.map((place) => [`${place.path}#${place.name}`, place])).values()];
  return { total: distinct.length, places: distinct.slice(0, MOST_LISTED) };
}

function symbolsMeantBy(graph: Graph, target: string): CodeSymbol[] {
  return graph.snapshot.has(target)
    ? graph.symbolsIn(target).filter(({ parent }) => parent < 0)
    : findSymbols(graph, target);
}

/** The profile of the symbol that `target` names. For a file or an ambiguous name, the symbols to choose from. */
export async function profile(
  view: CodeView,
  { target }: { target: string },
): Promise<{ profile?: Profile; choices: Listing }> {
  const { graph } = view;
  const symbols = symbolsMeantBy(graph, target);
  const [symbol] = symbols;
  const choices = listing(symbols.map(placeOf));
  if (!symbol || choices.total > 1 || graph.snapshot.has(target)) return { choices };

  const { path, qualifiedName: name, start, end, signature, doc, index } = symbol;
  const { calls } = await paced(view, () => graph.callers(symbol));
  const callers = calls.filter(({ caller }) => caller?.kind !== 'test');
  const tests = await paced(view, () => graph.tests(symbol));
  const callees = graph.callees(symbol).flatMap((call) => (call.target && graph.symbol(call.target)) ?? []);
  return {
    choices,
    profile: {
      ...placeOf(symbol),
      signature,
      doc,
      callers: listing(
        callers.map((call) => ({
          path: call.path,
          line: call.line,
          name: call.caller?.qualifiedName ?? '',
          note: call.via && `via ${call.via.qualifiedName}`,
        })),
      ),
      callees: listing(callees.map(placeOf)),
      tests: listing(
        tests.map(({ test, distance }) => ({
          ...placeOf(test),
          name: test.name,
          note: distance > 1 ? 'indirect' : undefined,
        })),
      ),
      members: listing(
        graph
          .symbolsIn(path)
          .filter(({ parent }) => parent === index)
          .map(placeOf),
      ),
      decisions: await findDecisions(view, { inView: [{ path, name, start, end }], limit: MOST_DECISIONS }),
    },
  };
}
