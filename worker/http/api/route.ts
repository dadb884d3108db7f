import type { Context } from 'hono';
import type { z } from 'zod';
import type { App } from '../request';

/** One route of the API. */
export interface Route<Body extends z.ZodType = z.ZodType> {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Under `/api`. */
  path: string;
  summary: string;
  /** The JSON body. A route without it reads its own, or takes none. */
  body?: Body;
  limit?: number;
  /** Returns a Response, or a value to send as JSON. */
  handle(context: Context<App>, body: z.output<Body>): Promise<unknown>;
}

export function defineRoute<Body extends z.ZodType>(route: Route<Body>): Route<Body> {
  return route;
}
