import { type Context, Hono, type Next } from 'hono';
import { SheafError } from '../../core/errors';
import type { App } from '../request';
import { failurePage } from './failure';
import { contentSecurityPolicy, Layout, type Page } from './layout';
import { codePage, needingCode, routesPage, searchPage } from './pages/code';
import { endUsersPage, forgetEndUser } from './pages/end-users';
import { memoriesPage } from './pages/memories';
import { confirmMemory, correctMemory, forgetMemory, memoryPage, restoreMemory } from './pages/memory';
import { savingsPage } from './pages/savings';
import { sessionPage } from './pages/session';
import { sessionsPage } from './pages/sessions';
import { setupPage } from './pages/setup';
import { symbolPage } from './pages/symbol';
import { endToken, giveToken } from './pages/tokens';
import { entrance, readForm } from './sign-in';
import { beginVisit, pathOf, type Serve, type Visit } from './visit';

/** A page, or the address to go to in its place. */
type Outcome = Promise<Page | string>;

const PAGES: Record<string, (visit: Visit) => Outcome> = {
  '': savingsPage,
  memory: memoriesPage,
  record: memoryPage,
  sessions: sessionsPage,
  session: sessionPage,
  users: endUsersPage,
  code: needingCode(codePage),
  routes: needingCode(routesPage),
  search: needingCode(searchPage),
  symbol: needingCode(symbolPage),
  setup: setupPage,
};

const ACTIONS: Record<string, (visit: Visit, form: URLSearchParams) => Outcome> = {
  correct: correctMemory,
  confirm: confirmMemory,
  forget: forgetMemory,
  restore: restoreMemory,
  'forget-user': forgetEndUser,
  token: giveToken,
  revoke: endToken,
};

/** Programs call these, and get their errors as JSON whatever they accept. */
const FOR_PROGRAMS = /^\/(api|mcp|v1|k)(\/|$)/;

async function guard(context: Context<App>, next: Next): Promise<void> {
  context.header('content-security-policy', await contentSecurityPolicy());
  context.header('x-content-type-options', 'nosniff');
  context.header('referrer-policy', 'same-origin');
  context.header('cache-control', 'no-store');
  // SameSite is not enough: every port of this machine is one site.
  if (context.req.method === 'POST' && context.req.header('origin') !== new URL(context.req.url).origin) {
    throw new SheafError(
      'forbidden',
      'That form was not sent from the dashboard. Open it with `sheaf open`.',
    );
  }
  await next();
}

function noSuchPage(): never {
  throw new SheafError('not_found', 'There is no page at this address. Check it for a typing mistake.');
}

async function respond(visit: Visit, answer: (visit: Visit) => Outcome): Promise<Response> {
  if (visit.isProjectUnknown) {
    throw new SheafError(
      'not_found',
      `You have no project called “${visit.query.project?.slice(0, 200)}” on this server. Choose one from the menu, or run \`sheaf up\` in its folder.`,
    );
  }
  const outcome = await answer(visit);
  if (typeof outcome === 'string') return visit.context.redirect(outcome, 303);
  return visit.context.html(<Layout visit={visit} page={outcome} />);
}

/** The web page. It is rendered here, so stored text is escaped and nothing is loaded from anywhere. */
export function dashboard(serve: Serve): Hono<App> {
  const app = new Hono<App>();
  const visiting = (answer: (visit: Visit) => Outcome) => async (context: Context<App>) => {
    const visit = await beginVisit(context, serve);
    return respond(visit, answer).catch((error: unknown) => failurePage(error, context, visit));
  };
  app.get('/', guard).use('/dashboard/*', guard).route('/dashboard', entrance);
  for (const [name, page] of Object.entries(PAGES)) app.get(pathOf(name), visiting(page));
  for (const [name, action] of Object.entries(ACTIONS)) {
    app.post(
      pathOf(name),
      visiting(async (visit) => action(visit, await readForm(visit.context))),
    );
  }
  app.on('GET', ['/dashboard', '/dashboard/'], (context) =>
    context.redirect(`/${new URL(context.req.url).search}`),
  );
  app.all('/dashboard/*', visiting(noSuchPage));
  app.get('*', (context, next) => {
    const isBrowser = context.req.header('accept')?.includes('text/html');
    return isBrowser && !FOR_PROGRAMS.test(context.req.path) ? guard(context, noSuchPage) : next();
  });
  return app.onError((error, context) => failurePage(error, context));
}
