import { type Context, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { authenticate, type Caller } from '../../access/caller';
import { may } from '../../access/permissions';
import {
  browserKey,
  browserToken,
  endBrowserToken,
  redeemTicket,
  SIGN_IN_SECONDS,
} from '../../access/tickets';
import { asSheafError, SheafError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { bodyText } from '../../platform/body';
import type { App } from '../request';
import { Document, Logo } from './layout';
import type { View } from './parts';
import { Message } from './prose';
import { cookieName } from './visit';

export async function readForm({ req }: Context<App>): Promise<URLSearchParams> {
  return new URLSearchParams(await bodyText(req.raw, LIMITS.jsonBytes));
}

const ENTER = '/dashboard/enter';
const PAGE_ADDRESS = /^\/(dashboard\/(?!enter)\w+)?(\?[!"$-~]*)?$/;

/** The page to show after signing in. It is never another site's, nor a step of signing in. */
function destinationOf({ req }: Context<App>): string {
  const own = new URL(req.url);
  const pageOf = (address = '/'): string => {
    const page = address.replace(own.origin, '');
    return PAGE_ADDRESS.test(page) ? page : '/';
  };
  if (own.pathname !== ENTER) return pageOf(req.method === 'GET' ? req.url : req.header('referer'));
  const { next, project = '', checkout = '' } = req.query();
  return pageOf(next ?? (project ? `/?${new URLSearchParams({ project, checkout })}` : '/'));
}

export function SignIn({ context, problem }: { context: Context<App>; problem: string }): View {
  return (
    <Document title="Sign in">
      <main class="sign-in">
        <Logo />
        <h1>Sign in</h1>
        {problem && (
          <p role="alert">
            <Message text={problem} />
          </p>
        )}
        <p>
          Run <code>sheaf open</code> in a terminal to sign this browser in.
        </p>
        <form
          method="post"
          action={`${ENTER}?${new URLSearchParams({ next: destinationOf(context) })}`}
          class="stack"
        >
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
  const { env } = context;
  if (!may(caller, 'read'))
    throw new SheafError('unauthorized', 'That token works only on the proxy. Use another.');
  const earlier = getCookie(context, cookieName(context));
  if (earlier) await endBrowserToken(env, earlier);
  const token = await browserToken(env, caller);
  const secure = context.req.url.startsWith('https:');
  // Lax, because the visit starts outside the browser. Posts are guarded by their origin.
  const options = { httpOnly: true, sameSite: 'Lax', secure, maxAge: SIGN_IN_SECONDS } as const;
  setCookie(context, cookieName(context), token, options);
  // No server is sent a fragment. The page's script takes it from there.
  return context.redirect(`${destinationOf(context)}#key=${await browserKey(env, token)}`, 303);
}

export const entrance = new Hono<App>()
  .get('/enter', async (context) => {
    const caller = await redeemTicket(context.env, context.req.query('ticket') ?? '');
    if (!caller) throw new SheafError('unauthorized', 'That link has been used, or is over two minutes old.');
    return signIn(context, caller);
  })
  .post('/enter', async (context) => {
    const token = (await readForm(context)).get('token')?.trim();
    const caller = await authenticate(context.env, token, 'this form').catch((error: unknown) => {
      if (asSheafError(error)?.code !== 'unauthorized') throw error;
      throw new SheafError(
        'unauthorized',
        'This server does not know that token. It may have expired or been revoked.',
      );
    });
    return signIn(context, caller);
  })
  .post('/leave', async (context) => {
    const token = deleteCookie(context, cookieName(context));
    if (token) await endBrowserToken(context.env, token);
    return context.redirect('/', 303);
  });
