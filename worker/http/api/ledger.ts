import * as z from 'zod';
import { validate } from '../../core/errors';
import { LedgerReport } from '../../core/ledger';
import { SessionId } from '../../core/names';
import { ledgerReport } from '../../ledger/report';
import { placeRequest } from '../request';
import { defineRoute, type Route } from './route';

const Query = z.object({
  session: SessionId.optional().describe('One of your sessions, in place of the whole project'),
  since: z.iso.date().optional().describe('The first UTC day to count'),
});

export const ledgerRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/projects/:project/ledger',
    summary: "Show the ledger's three lines, in all and by day.",
    query: Query,
    returns: LedgerReport,
    async handle(context) {
      const { session, since } = validate(Query, context.req.query(), 'query');
      return ledgerReport(await placeRequest(context), session, since);
    },
  }),
];
