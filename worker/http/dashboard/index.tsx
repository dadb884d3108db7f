import { type Context, Hono, type Next } from 'hono';
import { SheafError, STATUS } from '../../core/errors';
import { failureOf } from '../failure';
import type { App } from '../request';
import { contentSecurityPolicy, Document, Layout, type Page } from './layout';
import { codePage, symbolPage } from './pages/code';
import { correctMemory, forgetMemory, memoriesPage, memoryPage, restoreMemory } from './pages/memory';
import { savingsPage } from './pages/savings';
import { sessionPage, sessionsPage } from './pages/sessions';
import { setupPage } from './pages/setup';
import { Empty } from './parts';
import { entrance, readForm, SignIn } from './sign-in';
import { beginVisit, pathOf, type Serve, type Visit } from './visit';

const PAGES: Record<string, (visit: Visit) => Promise<Page>> = {
  '': savingsPage,
  memory: memoriesPage,
  record: memoryPage,
  sessions: sessionsPage,
  session: sessionPage,
  code: codePage,
  symbol: symbolPage,
  setup: setupPage,
};

/** Each takes a posted form, and returns where to go next. */
const ACTIONS: Record<string, (visit: Visit, form: URLSearchParams) => Promise<string>> = {
  correct: correctMemory,
  forget: forgetMemory,
  restore: restoreMemory,
};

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

async function failurePage(error: unknown, context: Context<App>, visit?: Visit): Promise<Response> {
  const { code, message } = await failureOf(error, context.env);
  if (code === 'unauthorized') return context.html(<SignIn problem={message} />, STATUS[code]);
  const body = <Empty title={code === 'not_found' ? 'Nothing here' : 'That did not work'}>{message}</Empty>;
  const page = visit ? (
    <Layout visit={visit} page={{ title: 'Sheaf', body }} />
  ) : (
    <Document title="Error">{body}</Document>
  );
  return context.html(page, STATUS[code]);
}

/** The web page. It is rendered here, so stored text is escaped and nothing is loaded from anywhere. */
export function dashboard(serve: Serve): Hono<App> {
  const app = new Hono<App>();
  const visiting = (answer: (visit: Visit) => Promise<Response>) => async (context: Context<App>) => {
    const visit = await beginVisit(context, serve);
    return answer(visit).catch((error: unknown) => failurePage(error, context, visit));
  };
  app.get('/', guard).use('/dashboard/*', guard).route('/dashboard', entrance);
  for (const [name, page] of Object.entries(PAGES)) {
    app.get(
      pathOf(name),
      visiting(async (visit) => visit.context.html(<Layout visit={visit} page={await page(visit)} />)),
    );
  }
  for (const [name, action] of Object.entries(ACTIONS)) {
    app.post(
      pathOf(name),
      visiting(async (visit) =>
        visit.context.redirect(await action(visit, await readForm(visit.context)), 303),
      ),
    );
  }
  return app.onError((error, context) => failurePage(error, context));
}
