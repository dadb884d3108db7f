import { waitUntil } from 'cloudflare:workers';
import type { Scope } from '../../access/scope';
import { SheafError } from '../../core/errors';
import { sharedKinds } from '../../core/project-settings';
import { Mode } from '../../core/proxy';
import { projectObject } from '../../project/object';
import { attempt, type Degradable, type Exchange } from '../exchange';
import type { Conversation, UserTurn } from '../request/conversation';
import { isFromOffFolder } from '../request/folder';
import { originOf } from '../request/origin';
import { findThread } from '../threads/shards';
import { EMPTY_PLAN } from '../threads/step';
import { type Decision, decide, sessionFor, sightingOf, THREADS_DEADLINE_MS } from './planning';
import { searchAhead } from './recollection';
import { withVoidThinking } from './thinking';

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
  degraded: Set<Degradable>,
): Promise<Pick<Exchange, 'mode' | 'found' | 'prices'>> {
  if (named === 'off' || (named && !turn)) return { mode: named };
  const settings = await attempt(degraded, 'memory', THREADS_DEADLINE_MS, async () =>
    projectObject(scope.env, scope.space, scope.project).settings(),
  );
  // A project that can't be asked may have the proxy off, so nothing is stored on a guess.
  if (!settings) return { mode: named ?? 'off' };
  const mode = named ?? settings.proxyMode ?? 'memory';
  const { prices } = settings;
  if (mode === 'off' || !turn) return { mode, prices };
  return { mode, prices, found: searchAhead({ ...scope, shared: sharedKinds(settings) }, turn) };
}

/** Finds a request's thread, and decides how it is sent. */
export async function prepare(
  headers: Headers,
  scope: Scope,
  conversation: Conversation,
  isSidePath: boolean,
): Promise<[Exchange, Decision]> {
  const degraded = new Set<Degradable>();
  const isPrivate = scope.isPrivate || (await isFromOffFolder(scope, conversation));
  const named = isPrivate ? 'off' : namedMode(headers);
  const sighting = sightingOf(scope, conversation, Number(headers.get('x-stainless-retry-count')) > 0);
  const origin = originOf(headers, conversation);
  const isAside = origin.isAside || isSidePath;
  const [{ mode, found, prices }, thread] = await Promise.all([
    begin(scope, named, isAside ? undefined : conversation.unanswered.at(-1), degraded),
    attempt(degraded, 'threads', THREADS_DEADLINE_MS, () => findThread(scope.env, scope, sighting)),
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
    prices,
    scope: { ...scope, session: scope.session ?? sessionFor(scope, conversation, thread) },
    conversation,
    mode,
    previous: thread?.last?.traffic,
    degraded,
  };
  const decision = thread
    ? await withVoidThinking(exchange, thread, await decide(exchange, thread))
    : { plan: EMPTY_PLAN, recalled: [] };
  exchange.scope.session = scope.session ?? decision.step?.session ?? exchange.scope.session;
  if (decision.stored) waitUntil(decision.stored);
  return [exchange, decision];
}
