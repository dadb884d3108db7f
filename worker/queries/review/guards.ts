// What ran around a function and no longer does: guards, decorators and callbacks. No edge shows their loss.
import type { Hunk } from '../../core/diff';
import { append } from '../../graph/file-index';
import type { CodeSymbol, Graph } from '../../graph/graph';
import { isTestFile } from '../describe';
import type { Place } from '../place';
import { type Comparison, holderAt, type Line, linesOf } from './comparison';
import type { Rename } from './renames';

export interface GuardChange {
  place: Place;
  /** Whether it is gone or skipped, as against edited. */
  isLost: boolean;
  /** Whether its name says that it controls access. */
  isAccess: boolean;
}

const DECORATOR = /^(?:@[\w.]+(?=\(|$|\s+[@\w])|#\[[\w:\\]+|\[[A-Z][\w.]*(?=[(\],]))/;
const CALLBACK =
  /^(?:(?:prepend_|append_|skip_)?(?:before|after|around)_\w+|validates?(?:_\w+)?|protect_from_forgery|skip_forgery_protection|rescue_from|rate_limit|http_basic_authenticate_with|load_and_authorize_resource)(?=[ (]|$)(?!\s*=)/;
/** They inform a compiler or a reader, and do nothing when the program runs. */
const INERT =
  /^(?:@|#\[|\[)(?:[oO]verride|Deprecated|Obsolete|Suppress\w*|Nullable|Api[A-Z]\w*|param|returns?|allow|inline|doc|must_use|derive|overload|media|import|apply|include|use|keyframes)\b/;
const SKIPS = /^skip_|^(?:@|\[)(?:csrf_exempt|AllowAnonymous|PermitAll|Public|SkipAuth)\b/;
const ACCESS =
  /auth(?!or(?!i[sz]))|log(?:ged)?_?in|signed_?in|permi(?:ssion|t)|guard|csrf|forgery|admin|moderator|role|secured|rate_?limit|throttle|current_?user|(?<![a-z])can(?![a-z])/i;
const SUBJECT =
  '(?:[aA]uth(?!or(?!i[sz]))|[lL]og(?:ged)?_?[iI]n|[pP]ermission|[aA]dmin|[rR]ole|[aA]ccess|[oO]wner|[cC]srf)';
/** Go and C# start a public name with a capital. */
const VERB =
  '(?:[rR]equire|[cC]heck|[vV]erify|[vV]alidate|[eE]nsure|[aA]ssert|[hH]as|with|[uU]se(?!r)|[iI]s(?!sue)|[mM]ust)';
const ROUTE_MIDDLEWARE = '(?<=^|[{>] ?)middleware(?=[:(])';
/** The ways in which code checks who asks. */
const CHECK = new RegExp(
  [
    String.raw`\b[cC]an[A-Z_]\w+(?=[(?])`,
    String.raw`\b${VERB}_?(?:[A-Za-z]{1,20}_?)??${SUBJECT}\w*`,
    String.raw`\bauthori[sz]e\w*(?=[ (!])|\bauthenticate\w*|\bAuth(?:ori[sz]e|enticate)\w*(?=\()|\b\w*[aA]uth_?(?:[mM]iddleware|[gG]uard|[rR]equired)`,
    String.raw`\b(?:Depends|Security)\(\w*(?:user|admin|auth|token|key)\w*\)|^permission_classes\b`,
    // Among a route's handlers, as a base class, and as a decorator in the middle of a line.
    String.raw`(?<=\.(?:get|post|put|patch|delete|all|use)\((?:[^()]{0,80}, )?)(?:auth|protect|csrf|jwt)\b`,
    String.raw`(?<=^class \w+ ?[(<] ?[\w.:, ]{0,80})\b\w*${SUBJECT}\w*(?:Mixin|Controller)\b`,
    String.raw`(?<=\S @)(?:UseGuards|Roles|RolesAllowed|PreAuthorize|Secured)\b`,
    ROUTE_MIDDLEWARE,
  ].join('|'),
  'g',
);
const COMMENT = /^(\/\/|\/?\*|#(?!\[)|<!--|import\b|from\b)/;
const SHOWN_CHARACTERS = 100;
const LONGEST_LINE = 400;

interface Statement extends Line {
  head: string;
}

/** The decorators and callbacks on one side of a hunk, each with the lines that continue it. */
function statementsOf({ oldStart, newStart, lines }: Hunk, side: '-' | '+', path: string): Statement[] {
  const texts = lines
    .filter((line) => line.startsWith(side) || line.startsWith(' '))
    .map((line) => line.slice(1).trim());
  return texts.flatMap((first, at) => {
    const head = (path.endsWith('.rb') ? CALLBACK : DECORATOR).exec(first)?.[0];
    if (!head || INERT.test(first) || (first.startsWith('[') && !path.endsWith('.cs'))) return [];
    let text = first;
    const isOpen = (): boolean =>
      /[,\\]$/.test(text) || text.split(/[([]/).length > text.split(/[)\]]/).length;
    for (let next = at + 1; next < texts.length && isOpen(); next += 1) text += ` ${texts[next]}`;
    // What a decorator decorates may follow on its line.
    const own = /^@[\w.]+(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?(?=\s)/.exec(text)?.[0] ?? text;
    const callback = path.endsWith('.rb') ? /^\w+[ (]+:\w+/.exec(text)?.[0] : undefined;
    return {
      line: (side === '-' ? oldStart : newStart) + at,
      text: own,
      head: callback?.replace(/[ (]+/, ' ') ?? head,
    };
  });
}

function holderOf(graph: Graph, path: string, line: number, isCallback: boolean): CodeSymbol | undefined {
  return holderAt(graph, path, line, (kind) => !isCallback || kind === 'class' || kind === 'module');
}

interface Found extends Statement {
  path: string;
  holder?: CodeSymbol;
}

function findStatements({ old, current, diffs }: Comparison, path: string, side: '-' | '+'): Found[] {
  const graph = side === '-' ? old : current;
  if (/\.(erb|html?|vue|svelte|astro|jinja2?|j2|twig)$/.test(path)) return [];
  // The change of a route is told as that.
  const routes = new Set(
    graph.addresses
      .in(path)
      .filter(({ kind }) => kind === 'route')
      .map(({ line }) => line),
  );
  return (diffs.get(path)?.hunks ?? [])
    .flatMap((hunk) => statementsOf(hunk, side, path))
    .filter(
      ({ line, head }) =>
        !(routes.has(line) && !ACCESS.test(head)) &&
        !/(^@|\.|\[Http)(get|post|put|patch|delete|route|controller|request)(Mapping)?$/i.test(head),
    )
    .map((statement) => ({
      ...statement,
      path,
      holder: holderOf(graph, path, statement.line, path.endsWith('.rb')),
    }));
}

function findChecks(comparison: Comparison, path: string, side: 'removed' | 'added'): Found[] {
  const graph = side === 'removed' ? comparison.old : comparison.current;
  // A check in a view hides a button and guards nothing, but a page's middleware does.
  const pattern = /\.([jt]sx|vue|svelte|astro|erb|html?)$/.test(path)
    ? new RegExp(ROUTE_MIDDLEWARE, 'g')
    : CHECK;
  const { imports = [], definitions = [] } = graph.snapshot.facts(path) ?? {};
  return linesOf(comparison, path, side).flatMap(({ line, text }) => {
    const trimmed = text.trim().slice(0, LONGEST_LINE);
    if (COMMENT.test(trimmed) || CALLBACK.test(trimmed)) return [];
    const holder = holderAt(
      graph,
      path,
      line,
      (kind) => kind === 'function' || kind === 'method' || kind === 'class',
    );
    const isImport =
      imports.some((each) => each.line === line) ||
      (/^\w+,?$/.test(trimmed) && line < (definitions[0]?.start ?? 0));
    // A line's first decorator is told as a statement, unless it declares a route.
    const own = trimmed.includes('Depends') ? trimmed : trimmed.replace(/^@[\w.]+(\([^()]*\))?/, '@');
    const code = own.replace(/(["'`]).*?\1/g, '');
    const heads = isImport ? [] : (code.match(pattern) ?? []).filter((head) => head !== holder?.name);
    // A flag such as `isAdmin` guards only in a condition or as a call.
    const guards = (head: string): boolean =>
      !/^(is|has)/i.test(head) || /\b(if|unless)\b/.test(code) || code.includes(`${head}(`);
    return heads.filter(guards).map((head) => ({ line, text: trimmed, head, path, holder }));
  });
}

const packed = (text: string): string => text.replace(/[\s"',]/g, '');
const shown = (text: string): string =>
  text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;

/** `successorOf` gives what a symbol of the old code is now. What went with its function is no loss. */
export function findGuardChanges(
  comparison: Comparison,
  files: string[],
  rename: Rename,
  successorOf: (symbol: CodeSymbol) => CodeSymbol | undefined,
): GuardChange[] {
  const { old, current } = comparison;
  const paths = files.filter((path) => !isTestFile(path));
  const keyOf = (path: string, holder?: CodeSymbol): string =>
    `${holder?.path ?? path}#${holder?.qualifiedName ?? ''}`;
  const standing = new Map<string, Found[]>();
  const gained = paths.flatMap((path) => [
    ...findStatements(comparison, path, '+'),
    ...findChecks(comparison, path, 'added'),
  ]);
  for (const found of gained) append(standing, keyOf(found.path, found.holder), found);
  const lost = paths.flatMap((path) => [
    ...findStatements(comparison, path, '-'),
    ...findChecks(comparison, path, 'removed'),
  ]);
  const isNew = (holder?: CodeSymbol): boolean =>
    holder !== undefined &&
    !old.symbolsIn(holder.path).some(({ qualifiedName }) => qualifiedName === holder.qualifiedName);
  const changes: GuardChange[] = [];
  const matched = new Set<Found>();
  for (const was of lost) {
    const holder = was.holder && successorOf(was.holder);
    if (was.holder ? !holder : !current.snapshot.has(was.path)) continue;
    const isCheck = !DECORATOR.test(was.head) && !CALLBACK.test(was.head);
    const beside = standing.get(keyOf(was.path, holder)) ?? [];
    const kin = beside.filter(({ head }) => head === rename(was.head) || head === was.head);
    const same = kin.find(
      ({ text }) => isCheck || [was.text, rename(was.text)].some((each) => packed(each) === packed(text)),
    );
    for (const each of kin) matched.add(each);
    if (same || (SKIPS.test(was.head) && kin.length === 0)) continue;
    // A check may have moved into a new helper, or stand a second time in its function.
    const name = rename(was.head);
    const isKept =
      isCheck &&
      (gained.some((each) => each.head === name && isNew(each.holder)) ||
        (holder && current.callees(holder).some((call) => call.name === name)));
    if (isKept) continue;
    const isAccess =
      isCheck || ACCESS.test(was.head) || (/^@Use|^\[|^#\[/.test(was.head) && ACCESS.test(was.text));
    const heir =
      kin[0] ??
      (isAccess
        ? beside.find(
            (each) =>
              !lost.some(({ head, path }) => head === each.head && path === each.path) &&
              !SKIPS.test(each.head) &&
              (ACCESS.test(each.head) || each.head.match(CHECK)),
          )
        : undefined);
    const what = shown(isCheck ? was.head : was.text);
    const note = heir ? `${what} → ${shown(isCheck ? heir.head : heir.text)}` : `lost ${what}`;
    const place = {
      path: holder?.path ?? was.path,
      line: heir?.line ?? holder?.line ?? 0,
      name: holder?.qualifiedName ?? '',
      note,
    };
    // A filter may have left with the actions that it guarded.
    const leftWithActions =
      isAccess &&
      CALLBACK.test(was.head) &&
      /\b(only|except):/.test(was.text) &&
      old.symbolsIn(was.path).some((each) => each.kind === 'method' && !successorOf(each));
    changes.push({ place, isLost: !heir && !leftWithActions, isAccess });
  }
  for (const { path, line, holder, head, text } of gained.filter(
    (each) => SKIPS.test(each.head) && !matched.has(each) && !isNew(each.holder),
  )) {
    const place = { path, line, name: holder?.qualifiedName ?? '', note: `now has ${shown(text)}` };
    changes.push({ place, isLost: true, isAccess: !head.startsWith('skip_') || ACCESS.test(head) });
  }
  const distinct = new Map(changes.map((change) => [JSON.stringify(change.place), change]));
  const rankOf = ({ isLost, isAccess }: GuardChange): number => 2 * Number(!isAccess) + Number(!isLost);
  return [...distinct.values()].sort((left, right) => rankOf(left) - rankOf(right));
}
