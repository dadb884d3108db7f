import type { Scope } from '../access/scope';
import { LIMITS } from '../core/limits';
import { bodyBytes, decompressed } from '../platform/body';
import { tokensSaved } from './answer/measure';
import { observed } from './answer/observe';
import { record } from './answer/record';
import type { Exchange } from './exchange';
import { FORMATS } from './formats';
import { anthropic } from './formats/anthropic';
import { chat } from './formats/chat';
import type { WireFormat } from './formats/format';
import type { Decision } from './plan/planning';
import { prepare } from './plan/prepare';
import { detach } from './request/attachments';
import { readConversation } from './request/conversation';
import { endUserIn } from './request/end-user';
import { rewritten } from './request/rewrite';
import { forward, refuseSubscription, relayed } from './upstream';

/** Says what Sheaf did, in TokenSense's spelling too if the request used it. */
function report(
  request: Request,
  response: Response,
  { scope, conversation, mode, degraded }: Exchange,
  { plan }: Decision,
): void {
  const fresh = conversation.unanswered.at(-1)?.history;
  const retrieved = plan.additions.flatMap(({ history, memories = [] }) =>
    history === fresh ? memories : [],
  );
  const facts = {
    project: encodeURIComponent(scope.project),
    session: encodeURIComponent(scope.session),
    mode,
    retrieved: String(retrieved.length),
    'tokens-saved': String(tokensSaved(plan)),
    degraded: [...degraded].join(', '),
  };
  const isTokenSense = [...request.headers.keys()].some((name) => name.startsWith('x-tokensense-'));
  for (const prefix of isTokenSense ? ['x-sheaf', 'x-tokensense'] : ['x-sheaf']) {
    for (const [name, value] of Object.entries(facts)) {
      if (value) response.headers.set(`${prefix}-${name}`, value);
    }
  }
}

/** One turn: read it, plan it, send it on, and record the answer as it streams back. */
async function serveFormat(
  request: Request,
  scope: Scope,
  format: WireFormat,
  isSidePath: boolean,
): Promise<Response> {
  const base = format.upstream(scope.env);
  const sent = await bodyBytes(request, LIMITS.proxyBytes);
  const bytes = decompressed(sent, request.headers.get('content-encoding'), LIMITS.proxyBytes);
  const { rest, attach } = detach(bytes);
  const conversation = readConversation(format, rest, [scope.space, scope.person]);
  if (!conversation) return relayed(await forward(request, base, bytes));

  const user = scope.user ?? endUserIn(request.headers, conversation);
  const [exchange, decision] = await prepare(request.headers, { ...scope, user }, conversation, isSidePath);
  const body = rewritten(conversation, decision.plan);
  const upstream = await forward(request, base, body === conversation.text ? bytes : attach(body));
  const isRecorded = upstream.ok && !isSidePath;
  const response = relayed(
    upstream,
    isRecorded && upstream.body
      ? observed(upstream.body, format, request.signal, (answer) => record(exchange, decision, answer))
      : upstream.body,
  );
  report(request, response, exchange, decision);
  return response;
}

/** Throws or answers for a request that the proxy never serves, before any work is done to place it. */
export function refuseUnserved({ headers }: Request): Response | undefined {
  refuseSubscription(headers);
  if (headers.get('upgrade')?.toLowerCase() !== 'websocket') return undefined;
  // On this status Codex turns to HTTP at once. On any other it keeps trying.
  const error = { type: 'invalid', message: 'The proxy speaks no WebSocket. Send the request over HTTP.' };
  return Response.json({ type: 'error', error }, { status: 426 });
}

export async function serveProxy(request: Request, route: string, scope: Scope): Promise<Response> {
  const format = FORMATS.find(({ path, sidePaths }) => path === route || sidePaths.includes(route));
  if (format && request.method === 'POST') return serveFormat(request, scope, format, format.path !== route);

  const isAnthropic = request.headers.has('anthropic-version') || route.startsWith(anthropic.path);
  return relayed(await forward(request, (isAnthropic ? anthropic : chat).upstream(scope.env)));
}
