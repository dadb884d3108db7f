import type { Context, Next } from 'hono';
import { matchedRoutes } from 'hono/route';
import { VERSION } from '../core/version';
import { collectIfDue, noteWork } from '../platform/garbage';
import { currentRequest, logEvent } from '../platform/log';
import type { App } from './request';

function isWorthALine({ env, req, res }: Context<App>): boolean {
  return res.status >= 400 || (env.SHEAF_LOG !== 'errors' && req.path !== '/healthz');
}

function stamp(context: Context<App>, requestId: string): void {
  const write = (): void => {
    context.res.headers.set('x-sheaf-request-id', requestId);
    context.res.headers.set('x-sheaf-version', VERSION);
  };
  try {
    write();
  } catch {
    // A fetched response's headers can't be changed. Its copy's can.
    context.res = new Response(context.res.body, context.res);
    write();
  }
}

/** Gives a request its id, and one line in the log. */
export function trace(context: Context<App>, next: Next): Promise<void> {
  const requestId = crypto.randomUUID();
  const started = Date.now();
  if (context.req.path === '/healthz') collectIfDue();
  else noteWork();
  return currentRequest.run(requestId, async () => {
    await next();
    if (context.res.status !== 101) stamp(context, requestId);
    if (!isWorthALine(context)) return;
    const caller = context.get('caller') as App['Variables']['caller'] | undefined;
    logEvent('request', {
      method: context.req.method,
      // The pattern, since a path can hold a token and a query a prompt.
      route: matchedRoutes(context).findLast(({ path }) => path !== '/*')?.path,
      status: context.res.status,
      ms: Date.now() - started,
      space: caller?.space,
      person: caller?.person,
      tokenId: caller?.grant.tokenId,
    });
  });
}
