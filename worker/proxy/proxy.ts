import type { Context } from 'hono';
import { LIMITS } from '../core/limits';
import { redact } from '../core/redact';
import type { Turn } from '../core/transcripts/format';
import { type App, bodyText, scopeOf } from '../http/request';
import { sessionObject } from '../objects';
import { identityOf } from '../scope';
import { userTurnsOf, withInsertions } from './conversation';
import { FORMATS } from './formats';
import { anthropic } from './formats/anthropic';
import { openaiChat } from './formats/openai-chat';
import { conversationId, insertionsFor } from './insertions';
import { forward, observe } from './upstream';

export async function serveProxy(context: Context<App>): Promise<Response> {
  const request = context.req.raw;
  const format = FORMATS.find(({ path }) => path === context.req.path);
  if (!format || request.method !== 'POST') {
    const provider = request.headers.has('anthropic-version') ? anthropic : openaiChat;
    return forward(request, provider.upstream(context.env), request.body);
  }

  const scope = await scopeOf(context);
  const { env } = scope;
  const body = await bodyText(request, LIMITS.proxyBytes);
  const turns = await userTurnsOf(body);
  const [opening] = turns;
  if (!opening) return forward(request, format.upstream(env), body);

  const session = scope.session ?? request.headers.get('x-claude-code-session-id') ?? conversationId(opening);
  const { texts, retrieved, degraded } = await insertionsFor(scope, opening, turns);
  const upstream = await forward(request, format.upstream(env), withInsertions(body, format, texts));

  const record = (answer: string): Promise<void> => {
    const asked = turns.filter(({ answered }) => !answered).map(({ text }): Turn => ({ role: 'user', text }));
    const said = [...asked, { role: 'assistant', text: answer } satisfies Turn].map((turn) => ({
      ...turn,
      text: redact(turn.text),
    }));
    return sessionObject(env, scope.space, scope.person, session).record(
      identityOf({ ...scope, session }),
      said,
    );
  };
  const response = new Response(observe(upstream, format, record), upstream);
  response.headers.set('x-sheaf-project', encodeURIComponent(scope.project));
  response.headers.set('x-sheaf-session', encodeURIComponent(session));
  response.headers.set('x-sheaf-retrieved', String(retrieved));
  if (degraded) response.headers.set('x-sheaf-degraded', 'memory');
  return response;
}
