import type { Context } from 'hono';
import type { z } from 'zod';
import type { Caller } from '../access/caller';
import { type Hints, resolveScope, type Scope } from '../access/scope';
import { parseJson, validate } from '../core/errors';
import { LIMITS } from '../core/limits';
import { bodyText } from '../platform/body';
import type { Env } from '../platform/env';

export type App = { Bindings: Env; Variables: { caller: Caller } };

function decoded(value: string | undefined): string | undefined {
  try {
    // Headers carry only ASCII, so other names arrive percent-encoded.
    return value ? decodeURIComponent(value) : undefined;
  } catch {
    return value;
  }
}

export function hintsOf({ req }: Context<App>): Hints {
  const header = (name: string): string | undefined =>
    decoded(req.header(`x-sheaf-${name}`) ?? req.header(`x-tokensense-${name}`));
  return {
    project: req.param('project') ?? header('project') ?? req.query('project'),
    user: header('user'),
    session: header('session'),
    cwd: header('cwd'),
    branch: header('branch') ?? req.query('branch'),
    checkout: header('checkout'),
    // `sheaf mcp` relays its client's calls through the API.
    overMcp: header('via') === 'mcp',
  };
}

export function placeRequest(context: Context<App>): Promise<Scope> {
  return resolveScope(context.env, context.get('caller'), hintsOf(context));
}

export async function bodyJson<Schema extends z.ZodType>(
  { req }: Context<App>,
  schema: Schema,
  limit: number = LIMITS.jsonBytes,
): Promise<z.output<Schema>> {
  return validate(schema, parseJson((await bodyText(req.raw, limit)) || '{}', 'body'), 'body');
}
