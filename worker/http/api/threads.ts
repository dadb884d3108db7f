import * as z from 'zod';
import { SheafError, validate } from '../../core/errors';
import { holderOf } from '../../core/identity';
import { SessionId } from '../../core/names';
import { Inserted } from '../../core/proxy';
import { listDocuments } from '../../memory/documents/documents';
import { threadsOf } from '../../proxy/threads/shards';
import { LISTED_INSERTIONS, listInsertions } from '../../service/insertions';
import { placeRequest } from '../request';
import { defineRoute, type Route } from './route';

const InsertionQuery = z.object({
  before: z.coerce.number().optional().describe('For the next page, the last `at` of this one'),
});

export const threadRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/projects/:project/sessions/:session/insertions',
    summary: `List the last ${LISTED_INSERTIONS} things that hooks and the proxy put into one of your sessions, newest first.`,
    query: InsertionQuery,
    returns: z.object({ insertions: z.array(Inserted) }),
    async handle(context) {
      const scope = await placeRequest(context);
      const session = validate(SessionId, context.req.param('session'), 'session id');
      const { before = Number.MAX_SAFE_INTEGER } = validate(InsertionQuery, context.req.query(), 'query');
      return { insertions: await listInsertions(scope, session, before) };
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/pins',
    summary: 'Pin a stored document to a session, so that the proxy sends it whole.',
    body: z.object({
      name: z.string().describe("The document's name"),
      session: SessionId.optional().describe(
        'Without it, the pin goes to your next turn through the proxy, and stays with that session',
      ),
    }),
    returns: z.object({ name: z.string(), session: z.string().nullable() }),
    async handle(context, { name, session }) {
      const scope = await placeRequest(context);
      const document = (await listDocuments(scope)).find((entry) => entry.name === name);
      if (!document) {
        throw new SheafError(
          'not_found',
          `Project ${scope.project} has no document of that name. Add it with \`sheaf doc add\`.`,
        );
      }
      const chosen = session ?? scope.session;
      await threadsOf(scope.env, scope).pin(holderOf(scope), scope.project, chosen, {
        name,
        hash: document.hash,
      });
      return { name, session: chosen ?? null };
    },
  }),
];
