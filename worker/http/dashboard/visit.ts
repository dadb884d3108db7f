import type { Context } from 'hono';
import { getCookie } from 'hono/cookie';
import { type ErrorCode, SheafError } from '../../core/errors';
import type { App } from '../request';

/** Answers a request as the Worker would. */
export type Serve = (request: Request, context: Context<App>) => Response | Promise<Response>;

type Query = Record<string, string | undefined>;

/** One signed-in request for a page. Pages read and write only through the API, so its checks are theirs. */
export interface Visit {
  context: Context<App>;
  token: string;
  origin: string;
  project: string;
  projects: string[];
  /** Calls a route under `/api`. With a body it is a POST. */
  api<Result>(path: string, body?: object): Promise<Result>;
  /** Calls a route under this project. */
  ask<Result>(path: string, query?: Query, body?: object): Promise<Result>;
  /** The address of a page of this project. */
  href(page: string, query?: Query): string;
}

/** Cookies ignore the port, so two servers on one machine need two names. */
export function cookieName({ req }: Context<App>): string {
  return `sheaf${new URL(req.url).port}`;
}

function queryText(query: Query): string {
  return String(
    new URLSearchParams(
      Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1])),
    ),
  );
}

export function pathOf(page: string): string {
  return page === '' ? '/' : `/dashboard/${page}`;
}

export async function beginVisit(context: Context<App>, serve: Serve): Promise<Visit> {
  const { origin } = new URL(context.req.url);
  const token =
    getCookie(context, cookieName(context)) ?? context.req.header('authorization')?.replace(/^Bearer +/i, '');
  if (!token) throw new SheafError('unauthorized', '');

  const api = async <Result>(path: string, body?: object): Promise<Result> => {
    const init = {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    };
    const response = await serve(new Request(`${origin}/api${path}`, init), context);
    if (response.ok) return response.json<Result>();
    const { error } = await response.json<{ error: { type: ErrorCode; message: string } }>();
    throw new SheafError(error.type, error.message);
  };
  const { projects } = await api<{ projects: string[] }>('/projects');
  const project = context.req.query('project') || (projects[0] ?? 'default');
  return {
    context,
    token,
    origin,
    project,
    projects,
    api,
    ask: (path, query = {}, body) =>
      api(`/projects/${encodeURIComponent(project)}${path}?${queryText(query)}`, body),
    href: (page, query) => `${pathOf(page)}?${queryText({ project, ...query })}`,
  };
}
