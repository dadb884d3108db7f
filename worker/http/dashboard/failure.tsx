import type { Context } from 'hono';
import { type ErrorCode, STATUS } from '../../core/errors';
import { failureOf } from '../failure';
import type { App } from '../request';
import { Document, Layout, Logo } from './layout';
import { Message } from './prose';
import { SignIn } from './sign-in';
import type { Visit } from './visit';

const TITLES: Partial<Record<ErrorCode, string>> = {
  not_found: 'Nothing here',
  forbidden: 'You may not do that',
};

/** An error as a page. Without a visit it is not known who asks, so there is no menu. */
export async function failurePage(error: unknown, context: Context<App>, visit?: Visit): Promise<Response> {
  const { code, message } = await failureOf(error, context.env);
  if (code === 'unauthorized')
    return context.html(<SignIn context={context} problem={message} />, STATUS[code]);
  const title = TITLES[code] ?? 'That did not work';
  const body = (
    <>
      <p role="alert">
        <Message text={message} />
      </p>
      <p>
        {context.req.method === 'POST' && "Your browser's Back button returns to the form. "}
        <a href={visit?.href('') ?? '/'}>Go to the first page</a>
      </p>
    </>
  );
  const page = visit ? (
    <Layout visit={visit} page={{ title, body }} />
  ) : (
    <Document title={title}>
      <main class="sign-in">
        <Logo />
        <h1>{title}</h1>
        {body}
      </main>
    </Document>
  );
  return context.html(page, STATUS[code]);
}
