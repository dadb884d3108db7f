import type { Snapshot } from '../snapshot';
import type { WholeAddress } from './address';

const METHOD = /^(get|post|put|patch|delete|head|options)$/;

/** Fills in `[controller]` and `[action]`, which stand for the names of a handler's class and its own. */
export function withTokens(route: WholeAddress, snapshot: Snapshot): WholeAddress {
  const definitions = snapshot.facts(route.path)?.definitions ?? [];
  const action = definitions[route.symbol.index];
  const controller = action && definitions[action.parent];
  if (!controller || action.kind !== 'method') return route;
  const name = route.name
    .replaceAll('[controller]', controller.name.replace(/Controller$/, ''))
    .replaceAll('[action]', action.name.replace(/Async$/, ''));
  return { ...route, name };
}

/** A class that handles a route passes each request to its member of the method's name, if it has one. */
export function byMethod(route: WholeAddress, snapshot: Snapshot): WholeAddress[] {
  const { path, index: type } = route.handler;
  const { definitions = [] } = snapshot.facts(path) ?? {};
  if (route.method || definitions[type]?.kind !== 'class') return [route];
  const own = definitions.flatMap(({ name, parent }, index) =>
    parent === type && METHOD.test(name)
      ? { ...route, method: name.toUpperCase(), handler: { path, index } }
      : [],
  );
  // A base such as `ListAPIView` answers further methods.
  const isPlain = /\((\w+\.)*(View|APIView|MethodView|Resource)\)/.test(definitions[type].signature);
  return isPlain && own.length > 0 ? own : [...own, route];
}
