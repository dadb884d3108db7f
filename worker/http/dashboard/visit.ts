import type { Context } from 'hono';
import { getCookie } from 'hono/cookie';
import type { z } from 'zod';
import { ALLOWED, type Need, type TokenHolder } from '../../core/access';
import { asSheafError, type ErrorCode, SheafError } from '../../core/errors';
import type { SourceStatus } from '../../core/stored-source';
import type { CheckoutStatus } from '../../core/sync';
import type { App } from '../request';

/** Answers a request as the Worker would. */
export type Serve = (request: Request, context: Context<App>) => Response | Promise<Response>;

export type Query = Record<string, string | number | undefined>;

type Api = <Result>(path: string, body?: object, headers?: Record<string, string>) => Promise<Result>;

/** One signed-in request for a page. Pages read and write memory only through the API, so its checks are theirs. */
export interface Visit {
  context: Context<App>;
  /** The parameters of the address. */
  query: Record<string, string | undefined>;
  /** Where the page's list starts. */
  offset: number;
  token: string;
  origin: string;
  me: TokenHolder;
  project: string;
  projects: string[];
  /** Whether the address names a project that this reader does not have. `project` is then another. */
  isProjectUnknown: boolean;
  /** Everybody's checkouts of the project. */
  checkouts: CheckoutStatus[];
  /** The reader's own, and the one that answers, which may be a teammate's. Stored source has none. */
  offered: CheckoutStatus[];
  checkout?: CheckoutStatus;
  /** For a reader with no checkout, the branches to choose from and the one that is asked. */
  branches: string[];
  branch?: string;
  /** The end user whose memory is shown in place of the reader's. */
  user?: string;
  may(need: Need): boolean;
  /** Calls a route under `/api`. With a body it is a POST. */
  api: Api;
  /** Calls a route under this project, from its checkout. */
  ask<Result>(path: string, query?: Query, body?: object): Promise<Result>;
  /** The address of a page of this project and checkout. */
  href(page: string, query?: Query): string;
  /** The address of this page, with some parameters changed. */
  here(changes: Query): string;
}

/** The pages and forms that go on showing an end user's memory. */
const OF_END_USERS = new Set([
  'memory',
  'record',
  'sessions',
  'session',
  'correct',
  'confirm',
  'forget',
  'restore',
]);

/** Cookies ignore the port, so two servers on one machine need two names. */
export function cookieName({ req }: Context<App>): string {
  return `sheaf${new URL(req.url).port}`;
}

function queryText(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value);
  return String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
}

export function pathOf(page: string): string {
  return page === '' ? '/' : `/dashboard/${page}`;
}

/** A value from an address or a form, or else `problem`, which is written for a person. */
export function checked<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  problem: string,
): z.output<Schema> {
  const { success, data } = schema.safeParse(value);
  if (!success) throw new SheafError('invalid', problem);
  return data;
}

/** Like `asked`, but what is not found, or could not be named so, is said in the words of `problem`. */
export function orMissing<Result>(asked: Promise<Result>, problem: string): Promise<Result> {
  return asked.catch((error: unknown) => {
    const code = asSheafError(error)?.code;
    throw code === 'not_found' || code === 'invalid' ? new SheafError('not_found', problem) : error;
  });
}

function apiOf(context: Context<App>, serve: Serve, token: string): Api {
  return async (path, body, headers) => {
    const init = {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}`, ...headers },
      body: JSON.stringify(body),
    };
    const response = await serve(new Request(new URL(`/api${path}`, context.req.url), init), context);
    if (response.ok) return response.json();
    const { error } = await response.json<{ error: { type: ErrorCode; message: string } }>();
    if (error.type !== 'unauthorized') throw new SheafError(error.type, error.message);
    throw new SheafError('unauthorized', 'Your sign-in has expired or been revoked. Sign in again.');
  };
}

/** The one of `projects` that has this name, or had it before a rename. */
async function findProject(api: Api, projects: string[], name: string): Promise<string | undefined> {
  if (projects.includes(name)) return name;
  const names = await api<{ project: string }>(`/projects/${encodeURIComponent(name)}/names`).catch(
    () => undefined,
  );
  return projects.find((project) => project === names?.project);
}

type CodeChoice = Pick<Visit, 'offered' | 'checkout' | 'branches' | 'branch'>;

/** `sheaf open` names a checkout by its folder, and the pages by its id. Otherwise a linked one comes first. */
function chooseOwn(own: CheckoutStatus[], named = ''): CodeChoice {
  const offered = own.toSorted((left, right) => Number(right.linked) - Number(left.linked));
  const checkout = offered.find(({ id, root }) => [id, root].includes(named)) ?? offered[0];
  return { offered, checkout, branches: [] };
}

/** Someone with no checkout asks by branch, as the tools do. Its stored source comes before a teammate's checkout. */
function chooseShared(checkouts: CheckoutStatus[], source: SourceStatus, named?: string): CodeChoice {
  const stored = source.branches.map(({ name }) => name);
  const known = [source.defaultBranch, ...stored, ...checkouts.map(({ branch }) => branch)];
  const branches = [...new Set(known.flatMap((name) => name ?? []))];
  const branch = branches.find((name) => name === named) ?? source.defaultBranch ?? undefined;
  const checkout =
    branch && !stored.includes(branch) ? checkouts.find((one) => one.branch === branch) : undefined;
  return { offered: [], checkout, branches, branch };
}

export async function beginVisit(context: Context<App>, serve: Serve): Promise<Visit> {
  const token =
    getCookie(context, cookieName(context)) ?? context.req.header('authorization')?.replace(/^Bearer +/i, '');
  if (!token) throw new SheafError('unauthorized', '');
  const api = apiOf(context, serve, token);
  const query = context.req.query();
  const [me, { projects }] = await Promise.all([
    api<TokenHolder>('/me'),
    api<{ projects: string[] }>('/projects'),
  ]);

  const first = projects[0] ?? me.projects?.[0] ?? 'default';
  const named = await findProject(api, [first, ...projects], query.project || first);
  const project = named ?? first;
  const root = `/projects/${encodeURIComponent(project)}`;
  const { checkouts } = await api<{ checkouts: CheckoutStatus[] }>(`${root}/checkouts`);
  const own = checkouts.filter(({ person }) => person === me.person);
  const code =
    own.length > 0
      ? chooseOwn(own, query.checkout)
      : chooseShared(checkouts, await api<SourceStatus>(`${root}/source`), query.branch);
  const { checkout } = code;
  const branch = code.branch === query.branch ? code.branch : undefined;
  const isOwn = checkout?.person === me.person;
  const user = query.user || undefined;
  const headers = {
    'x-sheaf-cwd': isOwn ? encodeURIComponent(checkout.root) : '',
    'x-sheaf-checkout': isOwn ? checkout.id : '',
    'x-sheaf-branch': encodeURIComponent(branch ?? ''),
    'x-sheaf-user': encodeURIComponent(user ?? ''),
  };
  const kept = { project, checkout: named && query.checkout, branch };
  return {
    context,
    query,
    offset: /^\d{1,9}$/.test(query.offset ?? '') ? Number(query.offset) : 0,
    token,
    origin: new URL(context.req.url).origin,
    me,
    project,
    projects,
    isProjectUnknown: !named,
    checkouts,
    ...code,
    user,
    may: (need) => ALLOWED[me.role].includes(need),
    api,
    ask: (path, parameters = {}, body) => api(`${root}${path}?${queryText(parameters)}`, body, headers),
    href: (page, parameters) =>
      `${pathOf(page)}?${queryText({ ...kept, user: OF_END_USERS.has(page) ? user : undefined, ...parameters })}`,
    here: (changes) => `${context.req.path}?${queryText({ ...query, ...kept, ...changes })}`,
  };
}
