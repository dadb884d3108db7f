import { waitUntil } from 'cloudflare:workers';
import type { Context } from 'hono';
import { SheafError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { Mode } from '../core/proxy';
import { bodyBytes, decompressed } from '../http/body';
import { type App, hintsOf } from '../http/request';
import { projectObject } from '../objects';
import { resolveScope, type Scope } from '../scope';
import { tokensSaved } from './answer/measure';
import { observed } from './answer/observe';
import { record } from './answer/record';
import { attempt, type Exchange, type Part } from './exchange';
import { FORMATS } from './formats';
import { anthropic } from './formats/anthropic';
import { chat } from './formats/chat';
import type { WireFormat } from './formats/format';
import { type Decision, decide, sessionFor, sightingOf, THREADS_DEADLINE_MS } from './plan/planning';
import { searchAhead } from './plan/recollection';
import { type Conversation, readConversation, type UserTurn } from './request/conversation';
import { hostSession, originOf } from './request/origin';
import { rewritten } from './request/rewrite';
import { threadsOf } from './threads/shards';
import { EMPTY_PLAN } from './threads/step';
import { forward, refuseSubscription, relayed } from './upstream';

function namedMode(headers: Headers): Mode | undefined {
  const name = headers.get('x-sheaf-mode')?.trim().toLowerCase();
  if (!name) return undefined;
  const { data } = Mode.safeParse(name);
  if (data) return data;
  throw new SheafError(
    'invalid',
    `X-Sheaf-Mode is "${name.slice(0, 40)}". Send one of: ${Mode.options.join(', ')}.`,
  );
}

/** A request's mode, and the search for its new turn if that mode calls for one. */
async function begin(
  scope: Scope,
  named: Mode | undefined,
  turn: UserTurn | undefined,
  degraded: Set<Part>,
): Promise<Pick<Exchange, 'mode' | 'found'>> {
  if (named === 'off' || (named && !turn)) return { mode: named };
  const settings = await attempt(degraded, 'memory', THREADS_DEADLINE_MS, async () =>
    projectObject(scope.env, scope.space, scope.project).settings(),
  );
  // A project that can't be asked may have the proxy off, so nothing is stored on a guess.
  if (!settings) return { mode: named ?? 'off' };
  const mode = named ?? settings.proxyMode ?? 'memory';
  if (mode === 'off' || !turn) return { mode };
  return { mode, found: searchAhead({ ...scope, everyone: settings.sharePassages }, turn) };
}

/** Finds a request's thread, and decides how it is sent. */
async function prepare(
  headers: Headers,
  scope: Scope,
  conversation: Conversation,
  isSidePath: boolean,
): Promise<[Exchange, Decision]> {
  const degraded = new Set<Part>();
  const named = scope.isPrivate ? 'off' : namedMode(headers);
  const sighting = sightingOf(scope, conversation, Number(headers.get('x-stainless-retry-count')) > 0);
  const origin = originOf(headers, conversation);
  const isAside = origin.isAside || isSidePath;
  const [{ mode, found }, thread] = await Promise.all([
    begin(scope, named, isAside ? undefined : conversation.unanswered.at(-1), degraded),
    attempt(degraded, 'threads', THREADS_DEADLINE_MS, async () => threadsOf(scope.env, scope).find(sighting)),
  ]);
  if (!thread && conversation.isSigned) {
    throw new SheafError(
      'unavailable',
      "Sheaf can't read what it inserted into this conversation, and the provider would reject its signed thinking without that. Try again in a moment.",
    );
  }
  const exchange: Exchange = {
    agent: origin.agent,
    isAside,
    found,
    scope: { ...scope, session: scope.session ?? sessionFor(scope, conversation, thread) },
    conversation,
    mode,
    previous: thread?.last?.traffic,
    degraded,
  };
  const decision = thread ? await decide(exchange, thread) : { plan: EMPTY_PLAN, recalled: [] };
  exchange.scope.session = scope.session ?? decision.step?.session ?? exchange.scope.session;
  if (decision.stored) waitUntil(decision.stored);
  return [exchange, decision];
}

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

async function serveFormat(
  request: Request,
  scope: Scope,
  format: WireFormat,
  isSidePath: boolean,
): Promise<Response> {
  const base = format.upstream(scope.env);
  const sent = await bodyBytes(request, LIMITS.proxyBytes);
  const bytes = decompressed(sent, request.headers.get('content-encoding'), LIMITS.proxyBytes);
  const conversation = readConversation(format, bytes, [scope.space, scope.person]);
  if (!conversation) return relayed(await forward(request, base, bytes));

  const [exchange, decision] = await prepare(request.headers, scope, conversation, isSidePath);
  const body = rewritten(conversation, decision.plan);
  const upstream = await forward(request, base, body === conversation.text ? bytes : body);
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

export async function serveProxy(context: Context<App>): Promise<Response> {
  const { env, req } = context;
  const { headers, method } = req.raw;
  refuseSubscription(headers);
  if (headers.get('upgrade')?.toLowerCase() === 'websocket') {
    // On this status Codex turns to HTTP at once. On any other it keeps trying.
    const error = { type: 'invalid', message: 'The proxy speaks no WebSocket. Send the request over HTTP.' };
    return Response.json({ type: 'error', error }, { status: 426 });
  }

  const hints = hintsOf(context);
  const scope = await resolveScope(env, context.get('caller'), {
    ...hints,
    session: hints.session ?? hostSession(headers),
  });
  const format = FORMATS.find(({ path, sidePaths }) => path === req.path || sidePaths.includes(req.path));
  if (format && method === 'POST') return serveFormat(req.raw, scope, format, format.path !== req.path);

  const isAnthropic = headers.has('anthropic-version') || req.path.startsWith(anthropic.path);
  return relayed(await forward(req.raw, (isAnthropic ? anthropic : chat).upstream(env)));
}
