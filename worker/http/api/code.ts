import * as z from 'zod';
import type { Scope } from '../../access/scope';
import { type AskCodebase, codebaseOf } from '../../codebase/ask';
import { findLeads } from '../../context/leads';
import { validate } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { isPlainWords } from '../../core/plain-words';
import { placeRequest } from '../request';
import { defineRoute, type Route } from './route';

const Path = z.string().max(LIMITS.pathCharacters);
const Offset = z.coerce.number().int().min(0).default(0).describe('Where each list starts');

/** No reply is cut to it. It only keeps a search from holding back places. */
const SEARCH_BUDGET = 20_000;

/** A question about the checkout at X-Sheaf-Cwd. Its answer has `notices`, such as the age of a snapshot. */
function codeRoute<Query extends z.ZodObject>(
  name: string,
  summary: string,
  query: Query,
  answer: (ask: AskCodebase, args: z.output<Query>, scope: Scope) => Promise<object>,
): Route {
  return defineRoute({
    method: 'GET',
    path: `/projects/:project/${name}`,
    summary,
    query,
    async handle(context) {
      const args = validate(query, context.req.query(), 'query');
      const scope = await placeRequest(context);
      const notices = new Set<string>();
      return { ...(await answer(codebaseOf(scope, notices), args, scope)), notices: [...notices] };
    },
  });
}

export const codeRoutes: Route[] = [
  codeRoute(
    'freshness',
    'Wait until a linked checkout has synced, or else say how old its snapshot is.',
    z.object({}),
    (ask) => ask('freshness', undefined),
  ),
  codeRoute(
    'folders',
    "A folder's parts, and how they depend on each other.",
    z.object({ folder: Path.default('').describe('With its final slash. Default: the root.') }),
    (ask, args) => ask('folders', args),
  ),
  codeRoute(
    'symbol',
    'A symbol or a file with its uses, what it uses, its tests and its decisions.',
    z.object({
      target: Path.min(1).describe('name, Class.name, file#name, file:line or file'),
      offset: Offset,
    }),
    (ask, args) => ask('profile', args),
  ),
  codeRoute(
    'routes',
    'The routes that the code serves, with their handlers.',
    z.object({ offset: Offset }),
    (ask, args) => ask('routeList', args),
  ),
  codeRoute(
    'search',
    'What the tool `search` finds, uncut, and not counted in the ledger.',
    z.object({
      query: z.string().trim().min(1).max(LIMITS.queryCharacters),
      glob: z.string().max(LIMITS.globCharacters).optional(),
    }),
    async (ask, args, scope) => {
      const leads = isPlainWords(args.query) ? await findLeads(scope, args.query) : undefined;
      const manner = { kind: 'auto', detail: 'standard', budget: SEARCH_BUDGET } as const;
      return { answer: await ask('search', { ...args, ...manner, leads }) };
    },
  ),
];
