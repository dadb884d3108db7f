import { type Context, Hono } from 'hono';
import { deleteCookie, setCookie } from 'hono/cookie';
import { authenticate, type Caller } from '../../access/caller';
import { checkNeed } from '../../access/permissions';
import { browserToken, endBrowserToken, redeemTicket, SIGN_IN_SECONDS } from '../../access/tickets';
import { SheafError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { bodyText } from '../../platform/body';
import type { App } from '../request';
import { Document, Logo } from './layout';
import type { View } from './parts';
import { cookieName } from './visit';

export async function readForm({ req }: Context<App>): Promise<URLSearchParams> {
  return new URLSearchParams(await bodyText(req.raw, LIMITS.jsonBytes));
}

export function SignIn({ problem }: { problem: string }): View {
  return (
    <Document title="Sign in">
      <main class="sign-in">
        <Logo />
        <h1>Sign in</h1>
        {problem && <p role="alert">{problem}</p>}
        <p>
          Run <code>sheaf open</code> in a terminal, and this page opens signed in.
        </p>
        <form method="post" action="/dashboard/enter" class="stack">
          <label>
            Or paste a Sheaf token
            <input type="password" name="token" autocomplete="off" required />
          </label>
          <button type="submit" class="primary">
            Sign in
          </button>
        </form>
      </main>
    </Document>
  );
}

async function signIn(context: Context<App>, caller: Caller): Promise<Response> {
  checkNeed(caller, 'read');
  const secure = context.req.url.startsWith('https:');
  // Lax, because the visit starts outside the browser. Posts are guarded by their origin.
  const options = { httpOnly: true, sameSite: 'Lax', secure, maxAge: SIGN_IN_SECONDS } as const;
  setCookie(context, cookieName(context), await browserToken(context.env, caller), options);
  const project = context.req.query('project');
  return context.redirect(project ? `/?${new URLSearchParams({ project })}` : '/', 303);
}

export const entrance = new Hono<App>()
  .get('/enter', async (context) => {
    const caller = await redeemTicket(context.env, context.req.query('ticket') ?? '');
    if (!caller) throw new SheafError('unauthorized', 'That link has been used, or is over two minutes old.');
    return signIn(context, caller);
  })
  .post('/enter', async (context) => {
    const token = (await readForm(context)).get('token')?.trim();
    return signIn(context, await authenticate(context.env, token, 'this form'));
  })
  .post('/leave', async (context) => {
    const token = deleteCookie(context, cookieName(context));
    if (token) await endBrowserToken(context.env, token);
    return context.redirect('/', 303);
  });
