import type { Detail } from '../../core/detail';
import { SheafError } from '../../core/errors';
import { globFilter } from '../../core/glob';
import type { RelationName } from '../../core/relations';
import type { Graph } from '../../graph/graph';
import { addSource } from '../add-source';
import { definitionPlace, isInTest } from '../describe';
import { unreadNote } from '../namesakes';
import { asFarAsKnown, paced } from '../paced';
import { filesAt, filesUnder, requireFile } from '../paths';
import { type Answer, placesIn } from '../place';
import { findRoutes, noteRoutes, routeNote } from '../routes';
import { looksLikePath, lookUp, meantSubject, noSuchSymbol } from '../subjects';
import { type Catch, castNet } from '../text-net';
import { findUnseenDependents, findUnseenUses, NOTHING_UNSEEN, unseenAnswer } from '../unseen';
import type { CodeView } from '../view';
import { callees, callers } from './calls';
import { chain } from './chain';
import { withEnoughTests } from './enough-tests';
import { dependents, imports } from './files';
import { impact } from './impact';
import { findPackageUsers } from './packages';
import { reuseAnswer } from './recent-answers';
import { references } from './references';
import type { Relation, Target } from './relation';
import { summary } from './summary';
import { tests } from './tests';
import { subtypes, supertypes } from './types';

const RELATIONS: Record<RelationName, Relation> = {
  callers,
  callees,
  references,
  imports,
  dependents,
  tests,
  subtypes,
  supertypes,
  summary,
  impact,
};

/** The relations that ask who uses the target, of which the graph may know only a part. */
const INCOMING = new Set<RelationName>(['callers', 'references', 'dependents', 'impact', 'tests']);

/** The relations that look no further than the budget can show. */
const BUDGETED = new Set<RelationName>(['impact', 'tests']);

interface RelatedRequest {
  relation: RelationName;
  target: string;
  to?: string;
  depth?: number;
  glob?: string;
  detail: Detail;
  budget: number;
}

function fileTarget(graph: Graph, written: string): Target {
  const path = requireFile(graph, written);
  return { path, symbols: graph.symbolsIn(path), isFile: true, label: path };
}

/** The one thing that `written` names, or else the answer to give: its candidates, or a near miss. */
function targetOf(graph: Graph, written: string, { glob, detail, budget }: RelatedRequest): Target | Answer {
  if (filesAt(graph, written).length > 0) return fileTarget(graph, written);
  const isWanted = globFilter(glob);
  const { subjects: all, unread } = lookUp(graph, written, { isWanted, budget });
  const [page] = all.length === 0 ? findRoutes(graph, written) : [];
  if (page) return fileTarget(graph, page.path);
  const wanted = all.filter(([{ path }]) => isWanted(path));
  const meant = meantSubject(graph, written, wanted.length === 1 ? wanted : all);
  if (meant) {
    const { subject, aside } = meant;
    const [{ qualifiedName, path, line }] = subject;
    const name = [qualifiedName, routeNote(graph, subject[0])].filter(Boolean).join(' ');
    const isRoute = findRoutes(graph, written).length > 0;
    return { path, symbols: subject, isFile: false, isRoute, aside, label: `${name} at ${path}:${line}` };
  }
  if (all.length > 0) {
    const places = all.map(([symbol]) =>
      definitionPlace(symbol, detail === 'full' ? 'standard' : detail, symbol.kind),
    );
    return [
      `${written} is ambiguous. Call again with one of these as file:line.`,
      { title: 'candidates', places },
      ...unreadNote(written, unread),
    ];
  }
  if (filesUnder(graph, written).length > 0) {
    throw new SheafError(
      'invalid',
      `${written} is a folder. Name a file or a symbol; read lists a folder's files.`,
    );
  }
  return looksLikePath(written) ? fileTarget(graph, written) : [noSuchSymbol(graph, written)];
}

async function findUnseen(
  view: CodeView,
  target: Target,
  { relation, glob }: RelatedRequest,
): Promise<Catch> {
  if (!INCOMING.has(relation)) return NOTHING_UNSEEN;
  if (target.isFile) return findUnseenDependents(view, target.path, glob);
  return findUnseenUses(view, target.symbols, {
    isRoute: target.isRoute,
    withParts: relation !== 'callers' && relation !== 'references',
    counts: ({ path, user }) => relation !== 'tests' || isInTest(view.graph, path, user),
    glob,
  });
}

async function findAnswer(view: CodeView, target: Target, request: RelatedRequest): Promise<Answer> {
  const { graph } = view;
  const { relation, to, glob, detail, budget, depth = relation === 'impact' ? 2 : 1 } = request;
  if (to === undefined) {
    const asked = { target, depth, detail, budget, isWanted: globFilter(glob) };
    const find = async (part: CodeView): Promise<Answer> => {
      const question = { ...asked, graph: part.graph, unseen: await findUnseen(part, target, request) };
      return paced(part, () => RELATIONS[relation](question));
    };
    return relation === 'impact' ? withEnoughTests(view, asked, find) : find(view);
  }
  const other = await paced(view, () => targetOf(graph, to, request));
  if (Array.isArray(other)) return other;
  const [from, goal] = relation === 'callers' ? [other, target] : [target, other];
  return chain(view, from, goal, detail);
}

/** A name that no symbol has may be defined in a language that Sheaf does not parse. */
async function findUnknownName(view: CodeView, { relation, target, glob }: RelatedRequest): Promise<Answer> {
  if (!INCOMING.has(relation) || !/^[\p{L}\p{N}_]+$/u.test(target)) return [];
  return unseenAnswer(view.graph, await castNet(view, { words: [target], glob }));
}

export async function related(view: CodeView, request: RelatedRequest): Promise<Answer> {
  const packageUsers = await findPackageUsers(view, request);
  if (packageUsers) return packageUsers;
  const target = await paced(view, () => targetOf(view.graph, request.target, request));
  const budget = BUDGETED.has(request.relation) ? request.budget : 0;
  const key = JSON.stringify([{ ...request, budget }, Boolean(view.reader)]);
  const found = Array.isArray(target)
    ? target
    : await reuseAnswer(view, key, () => findAnswer(view, target, request));
  const answer = asFarAsKnown(view, found);
  noteRoutes(view.graph, placesIn(answer));
  if (Array.isArray(target))
    return placesIn(answer).length > 0 ? answer : [...answer, ...(await findUnknownName(view, request))];
  if (request.detail === 'full') await addSource(view, placesIn(answer), request.budget * 0.7);
  return [...answer, ...(target.aside ?? [])];
}
