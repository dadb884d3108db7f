import type { Decision } from '../core/ties';
import { labelOf, type WholeAddress } from '../graph/addresses/address';
import type { CodeSymbol, Graph } from '../graph/graph';
import { findSymbols } from '../graph/targets';
import { findDecisions } from './decisions';
import { isInTest, isTestFile, listOf, shownName, splitByTest, type Use } from './describe';
import { paced } from './paced';
import { type Place, placeOf } from './place';
import { importedFiles, importedPackages } from './relations/files';
import { routesIn } from './routes';
import { calleesOf, callsOf, membersOf } from './uses';
import type { CodeView } from './view';

/** A place, with the target of what it names. A target holds no line, so it outlasts an edit. */
export interface Linked extends Place {
  target: string;
}

export interface Listing {
  total: number;
  /** Up to `LISTING_SIZE` of them, from the offset that was asked for. */
  places: Linked[];
}

/** All that is known of one symbol. Only `tests` holds anything from a test. */
export interface Profile extends Linked {
  signature: string;
  doc?: string;
  /** The routes, jobs and events that run it. */
  addresses: string[];
  callers: Listing;
  /** Its uses that are not calls. */
  references: Listing;
  /** Calls that match by name alone. */
  possible: Listing;
  callees: Listing;
  tests: Listing;
  members: Listing;
  decisions: Decision[];
}

export interface FileProfile {
  path: string;
  symbols: Listing;
  routes: Listing;
  imports: Listing;
  /** What it imports from outside the repo. */
  packages: string[];
  dependents: Listing;
  tests: Listing;
  decisions: Decision[];
}

export interface Profiled {
  profile?: Profile;
  file?: FileProfile;
  /** The symbols that the target can mean, or those of its file. */
  choices: Listing;
}

export const LISTING_SIZE = 100;
const MOST_NAMED = 6;

function listing(places: Linked[], offset: number): Listing {
  const byPlace = new Map(places.map((place) => [`${place.line} ${place.path} ${place.name}`, place]));
  return { total: byPlace.size, places: [...byPlace.values()].slice(offset, offset + LISTING_SIZE) };
}

function targetOf(path: string, symbol: CodeSymbol | undefined): string {
  return symbol ? `${path}#${symbol.qualifiedName}` : path;
}

function linkTo(symbol: CodeSymbol): Linked {
  return { ...placeOf(symbol), name: shownName(symbol), target: targetOf(symbol.path, symbol) };
}

function linkToUse({ path, line, user, note }: Use): Linked {
  return { path, line, note, name: user ? shownName(user) : '', target: targetOf(path, user) };
}

function linkToRoute(graph: Graph, route: WholeAddress): Linked {
  const handler = graph.symbol(route.handler);
  return {
    name: labelOf(route),
    path: route.path,
    line: route.line,
    note: handler?.role === 'route' ? undefined : handler?.qualifiedName,
    target: targetOf(route.handler.path, handler),
  };
}

function linkToFile(path: string, names: string[]): Linked {
  return { path, line: 0, name: '', note: listOf(names, MOST_NAMED) || undefined, target: path };
}

/** A whole name comes first, so that `file#run` is not also `file#Job.run`. */
function symbolsMeantBy(graph: Graph, target: string): CodeSymbol[] {
  const symbols = [...target.matchAll(/#/g)]
    .flatMap(({ index }) => graph.symbolsIn(target.slice(0, index)))
    .filter((symbol) => targetOf(symbol.path, symbol) === target);
  return symbols.length > 0 ? symbols : findSymbols(graph, target);
}

async function profileFile(view: CodeView, path: string, offset: number): Promise<FileProfile> {
  const { graph } = view;
  const list = (places: Linked[]): Listing => listing(places, offset);
  const imports = [...importedFiles(graph, path)].map(([used, names]) =>
    linkToFile(graph.snapshot.has(used) ? used : `${used}/`, names),
  );
  const users = (await paced(view, () => graph.dependents(path))).map((user) =>
    linkToFile(user.path, user.symbols),
  );
  const outermost = graph.symbolsIn(path).filter(({ parent }) => parent < 0);
  return {
    path,
    symbols: list(outermost.map(linkTo)),
    routes: list(routesIn(graph, path).map((route) => linkToRoute(graph, route))),
    imports: list(imports),
    packages: importedPackages(graph, path),
    dependents: list(users.filter((user) => !isTestFile(user.path))),
    tests: list(users.filter((user) => isTestFile(user.path))),
    decisions: await findDecisions(view, { inView: [{ path }], limit: Infinity }),
  };
}

/** `symbols` are the overloads or parts that share one name in one file. */
async function profileSymbol(
  view: CodeView,
  symbols: [CodeSymbol, ...CodeSymbol[]],
  offset: number,
): Promise<Profile> {
  const { graph } = view;
  const [symbol] = symbols;
  const list = (places: Linked[]): Listing => listing(places, offset);
  const { calls, possible } = await paced(view, () => callsOf(graph, symbols));
  const mentions = (await paced(view, () => symbols.flatMap((each) => graph.references(each)))).map(
    ({ path, line, user, kind }) => ({
      path,
      line,
      user,
      note: kind === 'write' ? 'writes' : undefined,
    }),
  );
  const [callers, callsInTests] = splitByTest(graph, calls);
  const [references, mentionsInTests] = splitByTest(graph, mentions);
  const inTests = [...callsInTests, ...mentionsInTests].map(linkToUse);
  const direct = new Set(inTests.map(({ target }) => target));
  const indirect = (await paced(view, () => symbols.flatMap((each) => graph.tests(each))))
    .map(({ test, distance }) => ({ ...linkTo(test), note: distance > 1 ? 'indirect' : undefined }))
    .filter(({ target }) => !direct.has(target));
  const subtypes = symbols
    .flatMap((each) => graph.subtypes(each))
    .filter((subtype) => !isInTest(graph, subtype.path, subtype))
    .map((subtype) => ({ ...linkTo(subtype), note: 'subtype' }));
  const inView = symbols.map(({ path, qualifiedName, start, end }) => ({
    path,
    name: qualifiedName,
    start,
    end,
  }));
  return {
    ...linkTo(symbol),
    signature: symbol.signature,
    doc: symbol.doc,
    addresses: [...new Set(symbols.flatMap((each) => graph.addresses.of(each)).map(labelOf))],
    callers: list(callers.map(linkToUse)),
    references: list([...subtypes, ...references.map(linkToUse)]),
    possible: list(splitByTest(graph, possible)[0].map(linkToUse)),
    callees: list(symbols.flatMap((each) => calleesOf(graph, each)).map(({ callee }) => linkTo(callee))),
    tests: list([...inTests, ...indirect]),
    members: list(symbols.flatMap((each) => membersOf(graph, each)).map(linkTo)),
    decisions: await findDecisions(view, { inView, limit: Infinity }),
  };
}

/** The profile of the file or symbol that `target` names. An ambiguous name gives only the symbols to choose from. */
export async function profile(
  view: CodeView,
  { target, offset }: { target: string; offset: number },
): Promise<Profiled> {
  const { graph } = view;
  // A line that is in no symbol stands for its file.
  const symbols = graph.snapshot.has(target) ? [] : symbolsMeantBy(graph, target);
  const path = [target, target.replace(/:\d+$/, '')].find((each) => graph.snapshot.has(each));
  if (symbols.length === 0 && path !== undefined) {
    const file = await profileFile(view, path, offset);
    return { file, choices: file.symbols };
  }
  const [symbol, ...others] = symbols;
  const distinct = new Map(symbols.map(linkTo).map((place) => [place.target, place]));
  const choices = listing([...distinct.values()], offset);
  if (!symbol || distinct.size > 1) return { choices };
  return { choices, profile: await profileSymbol(view, [symbol, ...others], offset) };
}

/** The routes that the code serves, in the order of their paths. */
export function routeList({ graph }: CodeView, { offset }: { offset: number }): Listing {
  const routes = graph.addresses.all('route').toSorted((left, right) => left.name.localeCompare(right.name));
  return listing(
    routes.map((route) => linkToRoute(graph, route)),
    offset,
  );
}
