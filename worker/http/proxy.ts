import type { Context } from 'hono';
import { resolveScope } from '../access/scope';
import { refuseUnserved, serveProxy } from '../proxy/proxy';
import { hostSession } from '../proxy/request/origin';
import { type App, hintsOf } from './request';

export async function proxyRoute(context: Context<App>): Promise<Response> {
  const { env, req } = context;
  const refusal = refuseUnserved(req.raw);
  if (refusal) return refusal;

  const hints = hintsOf(context);
  const scope = await resolveScope(env, context.get('caller'), {
    ...hints,
    session: hints.session ?? hostSession(req.raw.headers),
  });
  return serveProxy(req.raw, req.path, scope);
}
