import type { Context } from 'hono';
import type { z } from 'zod';
import type { Need } from '../../core/access';
import type { App } from '../request';

/** One route of the API. */
export interface Route<Body extends z.ZodType = z.ZodType> {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Under `/api`. */
  path: string;
  summary: string;
  /** What a token must allow. Default: `read` for GET, and `write` otherwise. */
  needs?: Need;
  /**
   * A token limited to some projects is refused on a path without `:project`, unless the route sets this
   * to say that it shows only projects that passed `placeRequest` or `mayOpen`.
   */
  checksProjects?: boolean;
  /** The query's parameters and the JSON answer, for the API's description. */
  query?: z.ZodObject;
  returns?: z.ZodType;
  /** The JSON body. A route without it reads its own, or takes none. */
  body?: Body;
  /** Set by a route that reads a body of text lines itself. */
  lines?: boolean;
  limit?: number;
  /** Returns a Response, or a value to send as JSON. */
  handle(context: Context<App>, body: z.output<Body>): Promise<unknown>;
}

export function needOfRoute({ needs, method }: Route): Need {
  return needs ?? (method === 'GET' ? 'read' : 'write');
}

export function defineRoute<Body extends z.ZodType>(route: Route<Body>): Route<Body> {
  return route;
}
