import type { Context } from 'hono';
import { resolveScope } from '../access/scope';
import { SheafError } from '../core/errors';
import { FORMATS } from '../proxy/formats';
import { refuseUnserved, serveProxy } from '../proxy/proxy';
import { hostSession } from '../proxy/request/origin';
import { type App, hintsOf } from './request';

/** Where a turn arrives when its base URL has one `/v1` too few or too many. */
export const MISTAKEN_PATHS = FORMATS.flatMap(({ path }) =>
  [path.slice('/v1'.length), `/v1${path}`].flatMap((mistaken) => [mistaken, `/k/:token${mistaken}`]),
);

export function refuseMistakenBase({ req }: Context<App>): never {
  const fix = req.path.includes('/v1/v1/')
    ? 'Take /v1 off the end of the base URL, since this client adds its own.'
    : 'Add /v1 to the end of the base URL.';
  throw new SheafError('not_found', `The proxy does not serve this path. ${fix}`);
}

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
