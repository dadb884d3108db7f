import type { Scope } from '../../access/scope';
import { holderOf } from '../../core/identity';
import type { Recalled } from '../../memory/recall/recall';
import { attempt, type Exchange } from '../exchange';
import { type Conversation, hashOf, marksAfter, type UserTurn } from '../request/conversation';
import type { Sighting } from '../threads/recognition';
import { threadsOf } from '../threads/shards';
import { EMPTY_PLAN, type Plan, type Step } from '../threads/step';
import type { Thread } from '../threads/threads';
import { folded } from './fold';
import { swapped, withPins } from './pinned';
import { recollect } from './recollection';

export const THREADS_DEADLINE_MS = 10_000;

/** How a request is to be sent. */
export interface Decision {
  plan: Plan;
  /** Missing when the request leaves nothing behind. */
  step?: Step;
  /** What was recalled for this very request. */
  recalled: Recalled[];
  /** Settles once the step is stored. */
  stored?: Promise<unknown>;
}

export function continuationMark({ person }: Scope, name: string): string {
  return hashOf('continues', person, name);
}

export function sightingOf(scope: Scope, conversation: Conversation, isRetry: boolean): Sighting {
  const { turns, unanswered, continues } = conversation;
  const earlier = unanswered.length > 0 ? turns.slice(0, -1) : turns;
  return {
    person: holderOf(scope),
    project: scope.project,
    allowed: scope.grant.projects ?? undefined,
    session: scope.session,
    earlier: earlier.map(({ history }, ordinal) => {
      // Hashing every answer would be slow, and the search goes past the latest only after a spell in `off` mode.
      const isNeeded = ordinal === 0 || ordinal >= earlier.length - 2;
      return isNeeded ? { history, marks: marksAfter(conversation, ordinal) ?? null } : { history };
    }),
    fresh: unanswered.at(-1)?.history,
    continues: continues && continuationMark(scope, continues),
    isRetry,
  };
}

/** The id of a session that the client does not name. */
export function sessionFor(
  { project }: Scope,
  { turns, text }: Conversation,
  thread: Thread | undefined,
): string {
  const known = thread?.retried[0] ?? thread?.last;
  if (known) return known.session;
  const seed = thread?.isContested ? crypto.randomUUID() : (turns.at(-1)?.history ?? text);
  return `chat-${hashOf(project, seed).slice(0, 16)}`;
}

/** Takes the memories that an earlier request was given out of their place, where the provider holds them. */
function inherited({ continues }: Conversation, last: Step | undefined): Plan {
  const plan = last?.plan ?? EMPTY_PLAN;
  if (!continues) return plan;
  return { ...plan, additions: plan.additions.map((addition) => ({ ...addition, history: '' })) };
}

function stepAt(
  { scope, conversation, agent, mode }: Exchange,
  turn: UserTurn,
  last: Step | undefined,
  plan: Plan,
): Step {
  return {
    id: crypto.randomUUID(),
    parent: last?.id ?? null,
    history: turn.history,
    turn: conversation.turns.length + (conversation.continues ? (last?.turn ?? 0) : 0),
    project: scope.project,
    session: scope.session,
    agent,
    mode,
    rewrites: false,
    plan,
    traffic: last?.traffic,
  };
}

/** Stores a step. Whatever it adds is stored before it is sent, or the next request could not replay it. */
async function settle(
  exchange: Exchange,
  thread: Thread,
  step: Step,
  recalled: Recalled[] = [],
): Promise<Decision> {
  const { scope, conversation, degraded } = exchange;
  const before = inherited(conversation, thread.last);
  const additions = step.plan.additions.slice(step.rewrites ? 0 : before.additions.length);
  const takesPins = thread.hasWaitingPins && !step.agent && step.mode !== 'off';
  const stored = attempt(degraded, 'threads', THREADS_DEADLINE_MS, async () => {
    await threadsOf(scope.env, scope).add(
      holderOf(scope),
      { ...step, plan: { ...step.plan, additions } },
      takesPins,
    );
    return true;
  });
  if (additions.length === 0 && !step.rewrites) return { plan: step.plan, step, recalled, stored };
  return (await stored) ? { plan: step.plan, step, recalled } : { plan: before, recalled: [] };
}

/** The plan after whatever rewriting is due. Nothing if none is. */
async function rewrittenPlan(exchange: Exchange, plan: Plan): Promise<Plan | undefined> {
  const { mode, conversation } = exchange;
  // Signed thinking binds all that came before it, and a history that the provider holds is out of reach.
  if (mode !== 'window' || conversation.isSigned || conversation.continues) return undefined;
  const afterSwap = await swapped(exchange, plan);
  return (await folded(exchange, afterSwap ?? plan)) ?? afterSwap;
}

async function newTurn(exchange: Exchange, thread: Thread, turn: UserTurn, before: Plan): Promise<Decision> {
  const { scope, conversation, agent, mode } = exchange;
  const rewritten = await rewrittenPlan(exchange, before);
  const pinned = await withPins(exchange, turn, rewritten ?? before, agent ? [] : thread.pins);
  // A fold may just have stored turns that the early search could not find.
  const searching = rewritten ? { ...exchange, found: undefined } : exchange;
  // A twin's answer is no news to a client that is asking again.
  const exceptSession = conversation.continues ? scope.session : thread.twin?.session;
  const { plan, recalled } = await recollect(searching, turn, pinned, exceptSession);

  const { twin } = thread;
  const textsOf = ({ additions }: Plan): string => JSON.stringify(additions.map(({ text }) => text));
  if (twin?.mode === mode && textsOf(twin.plan) === textsOf(plan)) return { plan, step: twin, recalled };
  const step = { ...stepAt(exchange, turn, thread.last, plan), rewrites: rewritten !== undefined };
  return settle(exchange, thread, step, recalled);
}

/** Every earlier insertion is replayed, in every mode. Only a new user turn gets more. */
export async function decide(exchange: Exchange, thread: Thread): Promise<Decision> {
  const { conversation, mode, agent, isAside } = exchange;
  const { last } = thread;
  const plan = inherited(conversation, last);
  const turn = conversation.turns.at(-1);
  const isNew = conversation.unanswered.length > 0;
  if (isAside) return { plan, recalled: [] };
  if (!turn || (!isNew && last?.history === turn.history)) return { plan, step: last, recalled: [] };

  const retried = thread.retried.find((step) => step.mode === mode && step.agent === agent);
  if (retried) {
    const own = retried.plan.additions.slice(plan.additions.length);
    const repeated = conversation.continues
      ? { ...retried.plan, additions: [...plan.additions, ...own] }
      : retried.plan;
    return { plan: repeated, step: retried, recalled: [] };
  }
  // In `off` mode a step is only a hash, kept so that this thread is not taken for a rival with the same words.
  if (mode === 'off' && !thread.isContested) return { plan, recalled: [] };
  if (mode === 'off' || !isNew) return settle(exchange, thread, stepAt(exchange, turn, last, plan));
  return newTurn(exchange, thread, turn, plan);
}
