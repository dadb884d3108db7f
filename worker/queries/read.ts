import type { Detail } from '../core/detail';
import { asSheafError, SheafError } from '../core/errors';
import { type Excerpt, fitReading, type Reading, roomBeside } from '../core/excerpts';
import { roleOf } from '../core/file-roles';
import { tally } from '../core/grouping';
import { dataLines, type LineRange, numberedLines, type SourceLines } from '../core/source';
import type { CodeInView } from '../core/ties';
import type { CodeSymbol, Graph } from '../graph/graph';
import { readDataShape } from './data-shape';
import { findDecisions } from './decisions';
import { listOf, tokensOf } from './describe';
import { outlineOf, sizeOf } from './outline';
import { cleanPath, filesAt, filesUnder, requireFile } from './paths';
import { chooseForms, type Forms } from './read-forms';
import { findRoutes } from './routes';
import { looksLikePath, lookUp, meantSubject, noSuchSymbol, splitTarget } from './subjects';
import type { CodeView } from './view';

/** Tokens set aside for the notices that are put before the reply after this query has run. */
const NOTICE_TOKENS = 60;
/** A file's size is an estimate, so it is fetched and counted unless that is this many times the budget. */
const ESTIMATE_MARGIN = 2;
/** How many lines are shown on each side of a line that is in no definition. */
const CONTEXT_LINES = 10;
/** The most definitions that are shown of a symbol that has many. */
const MOST_PARTS = 8;
const LAST_LINE = 2 ** 30;
const TYPES = new Set(['class', 'interface', 'enum', 'module', 'suite', 'component']);

interface ReadRequest {
  paths: string[];
  budget: number;
  detail: Detail;
  skipSeen?: boolean;
  session?: string;
}

/** One thing to show. `isType` marks a class or the like, which is outlined when it is too long. */
type ReadTarget =
  | { remark: string }
  | { file: string }
  | { folder: string }
  | { name: string; candidates: LineRange[]; choice: string }
  | (LineRange & { isType?: boolean });

function note(text: string): Excerpt {
  return { form: 'note', text };
}

/** A range for each definition. Overloads that follow one another share one. */
function definitionParts(symbols: CodeSymbol[]): ReadTarget[] {
  const parts: (LineRange & { isType: boolean })[] = [];
  for (const { path, start, end, kind } of symbols) {
    const last = parts.at(-1);
    const follows = last?.path === path && last.start <= start && start <= last.end + 2;
    if (follows) last.end = Math.max(last.end, end);
    else parts.push({ path, start, end, isType: TYPES.has(kind) });
  }
  const rest = parts.splice(MOST_PARTS).map(({ path, start, end }) => `${path}:${start}-${end}`);
  return rest.length > 0 ? [...parts, { remark: `More of it: ${listOf(rest, MOST_PARTS)}` }] : parts;
}

function symbolParts(graph: Graph, wanted: string): ReadTarget[] {
  const { file, line } = splitTarget(graph, wanted);
  const { subjects, unread } = lookUp(graph, wanted, {});
  const meant = meantSubject(graph, wanted, subjects);
  if (meant) {
    const symbols = meant.subject.filter(
      ({ path, start, end }) => !file || (path === file && (!line || (start <= line && line <= end))),
    );
    return [...definitionParts(symbols), ...meant.aside.map((remark) => ({ remark }))];
  }
  if (subjects.length > 0) {
    const places = subjects.map(([symbol]) => `${symbol.path}:${symbol.line} ${symbol.qualifiedName}`);
    const heading = `${wanted} is ambiguous (${unread > 0 ? 'at least ' : ''}${places.length}). Read one as file:line:`;
    const choice = [heading, ...places.slice(0, 20)].join('\n');
    const candidates = subjects.flat().map(({ path, start, end }) => ({ path, start, end }));
    if (candidates.length > MOST_PARTS) throw new SheafError('invalid', choice);
    return [{ name: wanted, candidates, choice }];
  }
  if (file && line !== undefined) {
    return [{ path: file, start: Math.max(line - CONTEXT_LINES, 1), end: line + CONTEXT_LINES }];
  }
  const [page] = findRoutes(graph, wanted);
  if (page) return [{ file: page.path }];
  if (looksLikePath(wanted)) return [{ file: requireFile(graph, wanted) }];
  throw new SheafError('not_found', noSuchSymbol(graph, wanted));
}

function partsOf(graph: Graph, wanted: string): ReadTarget[] {
  if (filesAt(graph, wanted).length > 0) return [{ file: requireFile(graph, wanted) }];
  const [, file, from, to] = /^(.+?)(?::|#L)(\d+)-L?(\d*)$/.exec(wanted) ?? [];
  if (file) {
    const [start, end] = [Math.max(Number(from), 1), to ? Number(to) : LAST_LINE];
    if (end < start) throw new SheafError('invalid', `${wanted} ends before it starts. Give file:10-40.`);
    return [{ path: requireFile(graph, file), start, end }];
  }
  if (!/[#:]/.test(wanted) && filesUnder(graph, wanted).length > 0) return [{ folder: wanted }];
  return symbolParts(graph, wanted);
}

function folderExcerpt(graph: Graph, folder: string): Excerpt {
  const prefix = cleanPath(`${folder}/`).replace(/\/+$/, '/');
  const nameOf = (path: string): string => /^[^/]*\/?/.exec(path.slice(prefix.length))?.[0] ?? '';
  const counts = tally(filesUnder(graph, folder).sort().map(nameOf));
  const lines = [...counts].map(([name, count]) =>
    name.endsWith('/')
      ? `${name} ${count} ${count === 1 ? 'file' : 'files'}`
      : `${name} ${tokensOf(graph, prefix + name)}`,
  );
  const heading = `${prefix || './'} (sizes in tokens)`;
  return {
    form: 'outline',
    path: prefix,
    heading,
    versions: [lines],
    more: 'Search with a glob for files at any depth.',
  };
}

async function fetchLines(
  { reader }: CodeView,
  range: LineRange,
  { session }: ReadRequest,
): Promise<SourceLines | undefined> {
  const [reply] = (await reader?.excerpts({ ranges: [range], session })) ?? [];
  if (reply && 'refused' in reply) throw new SheafError('forbidden', reply.refused);
  return reply;
}

function sourceExcerpt(range: LineRange, source: SourceLines, { skipSeen }: ReadRequest): Excerpt {
  const { path, start } = range;
  if (source.end === 0) return note(`${path} is empty.`);
  if (source.lines.length === 0) return note(`${path} ends at line ${source.end}.`);
  if (skipSeen && source.seen) return note(`${path}:${start}-${source.end} is as shown before.`);
  const [lines, numbered] = [dataLines(start, source), numberedLines(start, source)];
  return { form: 'source', path, start, end: source.end, lines, numbered };
}

function withoutSource(graph: Graph, path: string, range?: LineRange): Excerpt {
  const outline = outlineOf(graph, path, 'standard', range);
  const reason = 'Its source needs a link: run `sheaf up` in the checkout, or ask an admin to store source.';
  if (outline?.form !== 'outline') return note(`${path} (${sizeOf(graph, path)}). ${reason}`);
  return { ...outline, heading: `${outline.heading}. ${reason}` };
}

function only(excerpt: Excerpt): Forms {
  return { whole: [excerpt] };
}

async function readRange(
  view: CodeView,
  range: LineRange & { isType?: boolean },
  request: ReadRequest,
): Promise<Forms> {
  const source = await fetchLines(view, range, request);
  if (!source) return only(withoutSource(view.graph, range.path, range));
  const mayOutline = range.isType && request.detail !== 'full';
  const outline = mayOutline ? outlineOf(view.graph, range.path, request.detail, range) : undefined;
  const hasMembers = outline?.form === 'outline' && (outline.versions[0]?.length ?? 0) > 1;
  return { whole: [sourceExcerpt(range, source, request)], instead: hasMembers ? outline : undefined };
}

/** What stands for a file that does not fit. Nothing where its first lines say most. */
async function summariseFile(view: CodeView, path: string, detail: Detail): Promise<Excerpt | undefined> {
  const { graph } = view;
  const facts = graph.snapshot.facts(path);
  const isMinifiedData = facts?.nature === 'minified' && roleOf(path) === 'data';
  const shape = isMinifiedData ? await readDataShape(view, path) : undefined;
  if (shape) return shape;
  if (roleOf(path, facts) === 'generated') {
    return note(
      `${path} is ${facts?.nature ?? 'generated'} (${sizeOf(graph, path)}). Search it, or read a range.`,
    );
  }
  if (!view.reader) return withoutSource(graph, path);
  return outlineOf(graph, path, detail) ?? readDataShape(view, path);
}

async function readFile(view: CodeView, path: string, request: ReadRequest): Promise<Forms> {
  const facts = view.graph.snapshot.facts(path);
  if (roleOf(path, facts) === 'binary') return only(note(`${path} is a binary file.`));
  const instead = request.detail === 'full' ? undefined : await summariseFile(view, path, request.detail);
  const mayFit =
    view.reader && facts?.lines !== 0 && (facts?.tokens ?? 0) <= request.budget * ESTIMATE_MARGIN;
  if (instead && !mayFit) return only(instead);
  return { ...(await readRange(view, { path, start: 1, end: LAST_LINE }, request)), instead };
}

/** Every definition of an ambiguous name, if they all fit. */
async function readCandidates(
  view: CodeView,
  { name, candidates, choice }: Extract<ReadTarget, { choice: string }>,
  request: ReadRequest,
): Promise<Forms> {
  const bodies = await Promise.all(candidates.map((range) => readRange(view, range, request)));
  const whole = [
    note(`${name} is ambiguous. These are all its definitions.`),
    ...bodies.flatMap((body) => body.whole),
  ];
  const forms = { whole, instead: note(choice) };
  if (!view.reader || chooseForms([forms], request.budget).length === 1)
    throw new SheafError('invalid', choice);
  return forms;
}

async function readForms(view: CodeView, wanted: string, request: ReadRequest): Promise<Forms[]> {
  const forms = partsOf(view.graph, wanted).map((part) => {
    if ('remark' in part) return only(note(part.remark));
    if ('folder' in part) return only(folderExcerpt(view.graph, part.folder));
    if ('candidates' in part) return readCandidates(view, part, request);
    return 'file' in part ? readFile(view, part.file, request) : readRange(view, part, request);
  });
  return Promise.all(forms);
}

/** Tells the reader which lines the session was shown, for a later `skipSeen`. The answer does not depend on it. */
function markShown({ reader }: CodeView, reading: Reading, { budget, session }: ReadRequest): void {
  const { fitted } = fitReading(reading, Math.max(budget - NOTICE_TOKENS, budget / 2));
  const ranges = reading.excerpts.flatMap((excerpt, at) => {
    const shown = fitted[at]?.shown ?? 0;
    if (excerpt.form !== 'source' || shown === 0) return [];
    return { path: excerpt.path, start: excerpt.start, end: excerpt.start + shown - 1 };
  });
  if (ranges.length > 0) reader?.markShown({ ranges, session }).catch(() => undefined);
}

/** A path that fails is a line among the others. When all fail, the call fails. */
export async function read(view: CodeView, request: ReadRequest): Promise<Reading> {
  const wanted = [...new Set(request.paths)];
  const outcomes = await Promise.allSettled(wanted.map((path) => readForms(view, path, request)));
  const failures: SheafError[] = [];
  const forms = outcomes.flatMap((outcome) => {
    if (outcome.status === 'fulfilled') return outcome.value;
    const failure = asSheafError(outcome.reason);
    if (!failure) throw outcome.reason;
    failures.push(failure);
    return only(note(failure.message));
  });
  if (failures[0] && failures.length === wanted.length) {
    throw new SheafError(failures[0].code, failures.map(({ message }) => message).join('\n'));
  }
  const inView = chooseForms(forms, request.budget).flatMap((excerpt): CodeInView[] => {
    if (excerpt.form === 'note') return [];
    const { path } = excerpt;
    return excerpt.form === 'source'
      ? [{ path, start: excerpt.start, end: excerpt.end }]
      : [{ path, ...excerpt.range }];
  });
  const decisions = (await findDecisions(view, { inView })).map(({ line }) => line);
  const reading = { excerpts: chooseForms(forms, roomBeside(decisions, request.budget)), decisions };
  markShown(view, reading, request);
  return reading;
}
