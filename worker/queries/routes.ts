import { HOLE } from '../core/address-facts';
import { NONE } from '../core/facts';
import { labelOf, type WholeAddress } from '../graph/addresses/address';
import { bestRoutes } from '../graph/addresses/route-matching';
import { patternOf } from '../graph/addresses/url-patterns';
import { append } from '../graph/file-index';
import type { CodeSymbol, Graph } from '../graph/graph';
import { listOf, type Manner, type Use, useSection } from './describe';
import type { Answer, Place } from './place';
import { distinctSymbols } from './uses';

const ROUTE =
  /^(?:(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ANY)(?:\|[A-Z]+)* +)?(?:https?:\/\/[^/\s]+)?(\/\S*)$/i;
const MOST_LABELS = 3;

/** Whether a target has a method before its path, and so can only be a route. */
export function isRouteQuery(target: string): boolean {
  return ROUTE.exec(target.trim())?.[1] !== undefined;
}

/** The routes that `PUT /items/:id` spells in any framework's notation, or that `PUT /items/7` would reach. */
export function findRoutes({ addresses }: Graph, target: string): WholeAddress[] {
  const [, verb, written] = ROUTE.exec(target.trim()) ?? [];
  if (!written) return [];
  const method = verb && !/any/i.test(verb) ? verb.toUpperCase() : undefined;
  const routes = addresses.all('route').filter((route) => !method || (route.method ?? method) === method);
  const path = written.replace(/\$\{[^}]*\}/g, HOLE).replace(/\?\w.*|#.*/, '');
  const pattern = patternOf(path);
  const spelling = (text: string): WholeAddress[] => {
    const wanted = JSON.stringify(patternOf(text));
    return routes.filter(({ name }) => JSON.stringify(patternOf(name)) === wanted);
  };
  const exact = spelling(path);
  // Go's `/files/` is known as `/files/*`, since it takes all that lies below it.
  const spelled = exact.length === 0 && /[^/]\/$/.test(path) ? spelling(`${path}*`) : exact;
  const [best, ...others] =
    spelled.length > 0
      ? spelled
      : bestRoutes(routes, { name: `/${pattern[0]?.join('/')}`, method }, Boolean(verb));
  // A route that names the method comes before one that takes any.
  return best
    ? [best, ...others].filter(
        (route, _, all) => !method || route.method || all.every((each) => !each.method),
      )
    : [];
}

/** What the routes of a target run. */
export function routeHandlers(graph: Graph, target: string): CodeSymbol[] {
  return distinctSymbols(findRoutes(graph, target).flatMap(({ handler }) => graph.symbol(handler) ?? []));
}

/** The routes that a definition handles, as `[GET /items, POST /items]`. A route's own name already says it. */
export function routeNote({ addresses }: Graph, symbol: CodeSymbol): string | undefined {
  const routes = symbol.role === 'route' ? [] : addresses.of(symbol).filter(({ kind }) => kind === 'route');
  return routes.length > 0 ? `[${listOf(routes.map(labelOf), MOST_LABELS)}]` : undefined;
}

/** Adds its routes to each place that names a handler. */
export function noteRoutes(graph: Graph, places: Place[]): void {
  const handlers = new Map<string, WholeAddress[]>();
  for (const route of graph.addresses.all('route')) append(handlers, route.handler.path, route);
  for (const place of places) {
    const { path, line, name } = place;
    const handler = (name ? (handlers.get(path) ?? []) : [])
      .flatMap((route) => graph.symbol(route.handler) ?? [])
      .find(
        (symbol) =>
          symbol.start <= line &&
          line <= symbol.end &&
          (symbol.qualifiedName === name || symbol.name === name),
      );
    const note = handler && routeNote(graph, handler);
    if (note) place.note = [note, place.note].filter(Boolean).join(' ');
  }
}

/** The routes of a target that are whole files, as a page is, with their uses. */
export function fileRoutes(graph: Graph, target: string, manner: Manner): Answer {
  return findRoutes(graph, target)
    .filter(({ handler }) => handler.index === NONE)
    .flatMap((route) => [
      { places: [{ path: route.path, line: route.line, name: labelOf(route) }] },
      useSection('usages', usesOfRoute(graph, route), manner),
    ]);
}

/** The requests and links that lead to a route, in any language. */
function usesOfRoute(graph: Graph, route: WholeAddress): Use[] {
  return graph.addresses
    .usesOf(route)
    .map(({ path, line, owner }) => ({ path, line, user: graph.symbol({ path, index: owner }) }));
}

/** The routes that a file declares or handles. Each is known by `labelOf`, from one snapshot to the next. */
export function routesIn({ addresses }: Graph, path: string): WholeAddress[] {
  return addresses.all('route').filter((route) => route.path === path || route.handler.path === path);
}
