import { ELSEWHERE, HOLE } from '../../core/address-facts';
import { roleOf } from '../../core/file-roles';
import { folderOf } from '../../core/repo-paths';
import type { WholeAddress, WholeUse } from './address';
import { fitOf, isTelling, type Pattern, patternOf, segmentsOf } from './url-patterns';

/** What a client's base commonly adds to the paths that its callers write. */
const BASE_SEGMENT = /^(api|rest|v\d+(\.\d+)?)$/;
const FORMAT = /\.(json|xml|rss|atom|html|csv)$/;
/** Past this many files with an equal claim, a URL says nothing about any of them. */
const MOST_RIVALS = 2;

export type Request = Pick<WholeUse, 'name' | 'method' | 'isMention' | 'isAlias'>;

const patterns = new WeakMap<WholeAddress, { whole: Pattern; belowBase: Pattern }>();

function patternsOf(route: WholeAddress): { whole: Pattern; belowBase: Pattern } {
  let known = patterns.get(route);
  if (!known) {
    const whole = patternOf(route.name);
    const belowBase = whole.flatMap((variant) =>
      [1, 2, 3]
        .filter(
          (count) =>
            count < variant.length && variant.slice(0, count).every((part) => BASE_SEGMENT.test(part)),
        )
        .map((count) => variant.slice(count)),
    );
    known = { whole, belowBase };
    patterns.set(route, known);
  }
  return known;
}

/** A URL's segments as written, and then without a query or a format that may end it. */
function readingsOf(url: string): string[][] {
  const path = url.replace(new RegExp(`^${HOLE}+`), '');
  if (!path.startsWith('/') || url.startsWith(ELSEWHERE)) return [];
  const plain = path.replace(new RegExp(`(?<=[^/])${HOLE}+$`), '').replace(FORMAT, '');
  return [...new Set([path, plain])].map(segmentsOf);
}

/** A route's name may come after that of its application or blueprint, as in `shop:cart` and `auth.login`. */
function aliasRating(
  { alias, fullAliases, method: own, path }: WholeAddress,
  name: string,
  method?: string,
): string | undefined {
  // A form posts, and says in a field that it updates.
  const isUpdate = method === 'POST' && own === 'PATCH';
  if (!alias || !name.endsWith(alias) || (method && own && own !== method && !isUpdate)) return undefined;
  // A link is followed with GET.
  const isFollowed = Number((own ?? method ?? 'GET') === (method ?? 'GET'));
  if (fullAliases?.includes(name)) return `2 ${isFollowed}`;
  // A namespace may be given where it was not read, or be left out within its own.
  const scope = name.slice(0, -alias.length);
  if (scope !== '' && (!/[.:]$/.test(scope) || !path.endsWith('.py'))) return undefined;
  const isInScope = scope === '' || path.split(/[/.]/).includes(scope.split(/[.:]/).at(-2) ?? '');
  return `${Number(isInScope)} ${isFollowed}`;
}

/** Rates routes for a request. A greater rating is a better one, and a route that does not fit has none. */
export function raterOf(
  { name, method, isMention, isAlias }: Request,
  takesAny = false,
): (route: WholeAddress) => string | undefined {
  if (isAlias) return (route) => aliasRating(route, name, method);
  const readings = readingsOf(name);
  return (route) => {
    if (method && route.method && route.method !== method) return undefined;
    const { whole, belowBase } = patternsOf(route);
    let best: string | undefined;
    for (const reading of readings) {
      // A request more likely means `/api/teams` below its client's base than the page `/teams`.
      for (const [pattern, rank] of [
        [whole, route.isPage && !isMention ? 1 : 3],
        [isMention && !name.startsWith(HOLE) ? [] : belowBase, 2],
      ] as const) {
        const fit = fitOf(pattern, reading);
        const rating =
          fit !== undefined && ((takesAny && pattern === whole) || isTelling(fit))
            ? `${rank} ${fit} ${route.method ? 1 : 0}`
            : undefined;
        if (rating !== undefined && (best === undefined || rating > best)) best = rating;
      }
    }
    return best;
  };
}

/** The routes that fit a request best. With `takesAny`, one that has only parameters counts too. */
export function bestRoutes(routes: WholeAddress[], request: Request, takesAny = false): WholeAddress[] {
  const rate = raterOf(request, takesAny);
  let best: { rating: string; routes: WholeAddress[] } | undefined;
  for (const route of routes) {
    const rating = rate(route);
    if (rating === undefined) continue;
    if (!best || rating > best.rating) best = { rating, routes: [route] };
    else if (rating === best.rating) best.routes.push(route);
  }
  return best?.routes ?? [];
}

function sharedFolders(left: string, right: string): number {
  const [ours, theirs] = [folderOf(left).split('/'), folderOf(right).split('/')];
  const differs = ours.findIndex((folder, at) => folder !== theirs[at]);
  return differs < 0 ? ours.length : differs;
}

/** The routes that a use means. A repo may hold many applications, as in its examples and tests. */
export function meantRoutes(
  routes: WholeAddress[],
  use: WholeUse,
  imported: () => Set<string>,
): WholeAddress[] {
  const rate = raterOf(use);
  const fitting = routes.filter((route) => rate(route) !== undefined);
  const own = fitting.filter(({ path }) => path === use.path);
  const isNear = ({ path }: WholeAddress): boolean =>
    folderOf(path) === folderOf(use.path) || sharedFolders(path, use.path) > 1;
  const reachable = fitting.filter((route) => {
    const role = roleOf(route.path);
    return (
      (role !== 'test' && role !== 'example') ||
      imported().has(route.path) ||
      (role === 'example' && isNear(route))
    );
  });
  const best = bestRoutes(
    own.length > 0 && roleOf(use.path) === 'test' ? own : [...new Set([...own, ...reachable])],
    use,
  );
  if (new Set(best.map(({ path }) => path)).size <= 1) return best;
  const closeness = ({ path }: WholeAddress): number =>
    path === use.path ? 200 : imported().has(path) ? 100 : sharedFolders(path, use.path);
  const most = Math.max(...best.map(closeness));
  const closest = best.filter((route) => closeness(route) === most);
  return new Set(closest.map(({ path }) => path)).size > MOST_RIVALS ? [] : closest;
}
