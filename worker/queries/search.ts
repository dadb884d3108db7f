import type { Detail } from '../core/detail';
import { asSheafError } from '../core/errors';
import { fitDecisions } from '../core/excerpts';
import { roleOf } from '../core/file-roles';
import { globFilter } from '../core/glob';
import { isNamedAfter } from '../core/nearness';
import { isPlainWords } from '../core/plain-words';
import { NAME_ANOTHER } from '../core/project-names';
import type { Graph } from '../graph/graph';
import { addSource } from './add-source';
import type { Leads } from './context/rank';
import { findDecisions } from './decisions';
import { definitionPlace } from './describe';
import { asFarAsKnown, isCutShort, paced } from './paced';
import { filesAt, similarFiles } from './paths';
import { type Answer, type Place, placesIn } from './place';
import { fileRoutes, isRouteQuery, noteRoutes, routeHandlers } from './routes';
import type { Subject } from './same-symbol';
import { filesAnswer, findFiles } from './search-files';
import { describeSubjects } from './search-symbols';
import { searchText, type TextRequest, wordsAnswer } from './search-text';
import { searchWords } from './search-words';
import { similarSymbols } from './spelling';
import { lookUp } from './subjects';
import type { CodeView } from './view';

const NAME =
  /^[\p{L}_$#][\p{L}\p{N}_$#]*(([.:>-]{1,2}|\\(?=\p{Lu}\w))[\p{L}_$#][\p{L}\p{N}_$]*)*[?!]?(\(\))?$/u;
const PLACE = /^\S+(#\S.*|:\d+|\.\w+::?[\p{L}_$#]\S*)$/u;
const REGEX_SIGNS = /[\\|*+?^$[({]|^\/.+\/$/;
const COMMENT = /^\s*(#(?!include|define|\[)|\/\/|\/?\*|""")/;
const DEFAULT_EXPANSIONS = 2;
const COMMON_NAME = 20;
const GUESSES = 'did you mean';

export interface SearchRequest {
  query: string;
  kind: 'auto' | 'symbol' | 'text' | 'regex' | 'files';
  near?: string;
  expand?: number;
  context?: number;
  glob?: string;
  detail: Detail;
  budget: number;
  leads?: Leads;
}

type Search = TextRequest & Pick<SearchRequest, 'kind' | 'leads'> & { expand: number };

/** Gives undefined if the query is refused, so that an `auto` search can try it as another kind. */
async function unlessMistaken<Result>(attempt: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await attempt();
  } catch (error) {
    const code = asSheafError(error)?.code;
    if (code === 'invalid' || code === 'not_found' || code === 'forbidden') return undefined;
    throw error;
  }
}

function isEmpty(answer: Answer): boolean {
  return placesIn(answer).length === 0;
}

function similar({ graph }: CodeView, { query, detail, isWanted }: Search): Answer {
  if (!NAME.test(query)) return [];
  const symbols = similarSymbols(graph, query).filter(({ path }) => isWanted(path));
  const places = symbols
    .slice(0, 5)
    .map((symbol) => definitionPlace(symbol, detail === 'full' ? 'standard' : detail));
  return [{ title: GUESSES, places }];
}

async function searchSource(view: CodeView, search: Search): Promise<Answer> {
  const { graph, reader } = view;
  const { query, kind } = search;
  if (!reader) {
    const reason =
      'Text search needs a link: run `sheaf up` in the checkout, or ask an admin to store source.';
    return [reason, ...wordsAnswer(graph, 'files whose names and comments hold these words', search)];
  }
  if (kind === 'regex') return searchText(graph, reader, true, search);
  const literal = await searchText(graph, reader, false, search);
  if (kind === 'text' || !isEmpty(literal)) return literal;
  const asRegex = { ...search, query: query.replace(/^\/(.+)\/$/, '$1') };
  const matched =
    REGEX_SIGNS.test(query) && (await unlessMistaken(() => searchText(graph, reader, true, asRegex)));
  return matched && !isEmpty(matched) ? matched : literal;
}

/** The definitions that hold the first matches, with their source. */
async function expandMatches(view: CodeView, answer: Answer, { expand, budget }: Search): Promise<Answer> {
  const holders = new Map<string, Place>();
  for (const { path, line } of placesIn(answer)) {
    if (holders.size >= expand) break;
    const holder = view.graph.symbolsIn(path).findLast(({ start, end }) => start <= line && line <= end);
    if (holder) holders.set(`${holder.index} ${path}`, definitionPlace(holder, 'full'));
  }
  await addSource(view, [...holders.values()], budget * 0.6);
  return [...answer, { places: [...holders.values()].filter(({ source }) => source) }];
}

/** A name that nothing defines may be a module's. */
function filesNamedAfter(graph: Graph, search: Search): Answer {
  const named = [...graph.snapshot.paths()].filter(
    (path) => isNamedAfter(path, search.query) && roleOf(path) === 'source',
  );
  return filesAnswer(graph, named, search.query, search);
}

/** Words may be a quotation or a description. Where they stand as written in code, those lines come first. */
async function searchPlainWords(view: CodeView, search: Search): Promise<Answer> {
  const written = view.reader ? await searchSource(view, search) : [];
  const isQuoted = placesIn(written).some(
    ({ path, note = '' }) => roleOf(path) === 'source' && !COMMENT.test(note),
  );
  const ranked = await searchWords(view, { ...search, expand: isQuoted ? 0 : search.expand });
  if (isQuoted || isEmpty(ranked)) return [...(await expandMatches(view, written, search)), ...ranked];
  return [...ranked, ...written];
}

async function searchAnyKind(view: CodeView, search: Search): Promise<Answer> {
  const { graph } = view;
  const { query } = search;
  const files = filesAnswer(graph, findFiles(graph, query, false), query, search);
  const isName = NAME.test(query);
  if (!isEmpty(files) && (!isName || query.includes('.'))) return files;
  if (isPlainWords(query) && !PLACE.test(query)) {
    const found = await searchPlainWords(view, search);
    if (view.reader || !isEmpty(found)) return found;
  }
  const lookUpQuery = () => paced(view, () => lookUp(graph, query, search));
  const named = isName || PLACE.test(query) ? await unlessMistaken(lookUpQuery) : undefined;
  const { subjects = [], unread = 0 } = named ?? {};
  // `URLRequest` may be a type from outside the repo, and then the field `urlRequest` is not what is meant.
  const isInexact = subjects.every(([{ name }]) => !query.includes(name.replace('#', '')));
  if (isName && subjects.length > 0 && isInexact && view.reader && /\p{Lu}/u.test(query)) {
    const asWritten = await searchSource(view, search);
    if (!isEmpty(asWritten)) return expandMatches(view, asWritten, search);
  }
  const symbols = subjects.length > 0 ? await describeSubjects(view, subjects, search, unread) : [];
  // A name that the graph sees no use of may still be named in strings, templates or settings.
  const isSettled =
    placesIn(symbols).length > subjects.length || (!isEmpty(symbols) && (!isName || !view.reader));
  // The text of a name with many definitions would add nothing, and in a large repo it takes long to find.
  if (isSettled || (subjects.length > COMMON_NAME && !isEmpty(symbols))) return [...symbols, ...files];

  const known = new Set(
    [...subjects.flat(), ...placesIn(symbols)].map(({ path, line }) => `${line} ${path}`),
  );
  const matches = (await searchSource(view, search)).map((part) => {
    if (typeof part === 'string') return part;
    const places = part.places.filter(({ path, line }) => !known.has(`${line} ${path}`));
    return { ...part, places, total: (part.total ?? 0) - (part.places.length - places.length) };
  });
  if (!isEmpty(symbols)) return [...symbols, ...files, ...matches];
  const isGuess = isEmpty(matches) || !view.reader;
  const found = [
    ...(isEmpty(files) && isName && !isEmpty(matches) ? filesNamedAfter(graph, search) : files),
    ...(isGuess ? similar(view, search) : []),
    ...(await expandMatches(view, matches, search)),
  ];
  // Only a plain word can be part of a file's name: any other query was already tried as a glob.
  return isEmpty(found) && isName
    ? [...found, ...filesAnswer(graph, findFiles(graph, query, true), query, search)]
    : found;
}

/** The handlers of the routes that a query names. A path without a method may be meant as text too. */
async function searchRoutes(view: CodeView, search: Search): Promise<Answer> {
  const { graph, reader } = view;
  const { query, kind } = search;
  const subjects = routeHandlers(graph, query).map((handler): Subject => [handler]);
  const routes = [
    ...(subjects.length > 0 ? await describeSubjects(view, subjects, { ...search, isRoute: true }) : []),
    ...fileRoutes(graph, query, search),
  ];
  if (isEmpty(routes) || isRouteQuery(query) || kind === 'symbol' || !reader) return routes;
  return [...routes, ...(await searchSource(view, search))];
}

async function searchByKind(view: CodeView, search: Search): Promise<Answer> {
  const { query, kind } = search;
  // Lines around a match are asked of a text, even one that is also a name or a path.
  const asText = kind === 'auto' && search.context && view.reader ? await searchSource(view, search) : [];
  if (!isEmpty(asText)) return expandMatches(view, asText, search);
  const routes = kind === 'auto' || kind === 'symbol' ? await searchRoutes(view, search) : [];
  if (!isEmpty(routes)) return routes;
  if (kind === 'auto') return searchAnyKind(view, search);
  if (kind === 'files') return filesAnswer(view.graph, findFiles(view.graph, query, true), query, search);
  if (kind !== 'symbol') return expandMatches(view, await searchSource(view, search), search);
  const { subjects, unread } = await paced(view, () => lookUp(view.graph, query, search));
  return subjects.length > 0 ? describeSubjects(view, subjects, search, unread) : similar(view, search);
}

async function findDecisionsOnBodies(view: CodeView, answer: Answer, budget: number): Promise<string[]> {
  const bodies = placesIn(answer).filter(({ source }) => source);
  const inView = bodies.map(({ path, line, end }) => ({ path, start: line, end }));
  const decisions = await findDecisions(view, { inView });
  return fitDecisions(
    decisions.map(({ line }) => line),
    budget * 0.8,
  );
}

export async function search(view: CodeView, request: SearchRequest): Promise<Answer> {
  const { query, kind, glob, detail } = request;
  const near = request.near && (filesAt(view.graph, request.near)[0] ?? request.near);
  const expand = request.expand ?? (detail === 'full' ? DEFAULT_EXPANSIONS : 0);
  const isWanted = globFilter(glob);
  const [anyFile] = view.graph.snapshot.paths();
  if (!anyFile) return [`This project has no files. ${NAME_ANOTHER}`];
  if (glob && ![...view.graph.snapshot.paths()].some(isWanted)) {
    return [`No file matches the glob ${glob}. Paths start at the root of the repo.`];
  }
  const answer = await searchByKind(view, { ...request, near, expand, isWanted });
  noteRoutes(view.graph, placesIn(answer));
  if (isCutShort(view)) return asFarAsKnown(view, answer);
  if (!isEmpty(answer.filter((part) => typeof part === 'string' || part.title !== GUESSES)))
    return [...answer, ...(await findDecisionsOnBodies(view, answer, request.budget))];
  const isPath = kind === 'files' || /^\S+\.\w+$/.test(query);
  const files = isPath && isEmpty(answer) ? similarFiles(view.graph, query) : [];
  const hint = files.length > 0 ? ` Did you mean ${files.join(', ')}?` : '';
  return [`No ${kind === 'auto' ? '' : `${kind.replace(/s$/, '')} `}match for ${query}.${hint}`, ...answer];
}
