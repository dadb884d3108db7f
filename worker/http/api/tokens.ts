import * as z from 'zod';
import { issueTicket } from '../../access/tickets';
import { createToken, listTokens, revokeToken } from '../../access/tokens';
import { NewToken, TokenHolder, TokenRecord, TokenRequest } from '../../core/access';
import { defineRoute, type Route } from './route';

// Any token may look after itself, so these need only `read`. access/tokens.ts asks for more where it must.
export const tokenRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/me',
    summary: 'Whom your token acts as, and what it may do.',
    checksProjects: true,
    returns: TokenHolder,
    async handle(context): Promise<TokenHolder> {
      const caller = context.get('caller');
      const { role, projects } = caller.grant;
      return { space: caller.space, person: caller.person, role, projects };
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/tokens',
    summary:
      'Make a token: for yourself and no wider than your own, or, as an admin, for anyone in your space.',
    needs: 'read',
    checksProjects: true,
    body: TokenRequest,
    returns: NewToken,
    handle: (context, request) => createToken(context.env, context.get('caller'), request),
  }),
  defineRoute({
    method: 'GET',
    path: '/tokens',
    summary: "List your tokens. An admin gets the space's, and the server's owner all.",
    checksProjects: true,
    returns: z.object({ tokens: z.array(TokenRecord) }),
    handle: async (context) => ({ tokens: await listTokens(context.env, context.get('caller')) }),
  }),
  defineRoute({
    method: 'POST',
    path: '/tickets',
    summary: 'Make a ticket that signs one browser in to the dashboard, at /dashboard/enter?ticket=.',
    needs: 'read',
    checksProjects: true,
    returns: z.object({ ticket: z.string() }),
    handle: async (context) => ({ ticket: await issueTicket(context.env, context.get('caller')) }),
  }),
  defineRoute({
    method: 'DELETE',
    path: '/tokens/:id',
    summary: 'Revoke a token and those made with it, and close their links.',
    needs: 'read',
    checksProjects: true,
    returns: TokenRecord,
    handle: (context) => revokeToken(context.env, context.get('caller'), context.req.param('id') ?? ''),
  }),
];
