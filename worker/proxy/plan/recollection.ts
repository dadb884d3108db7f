import { countTokens } from '../../core/budget';
import { LIMITS } from '../../core/limits';
import { type Memory, shortId } from '../../core/memory';
import { type Recalled, type RecallRequest, recall, searchFor } from '../../memory/recall/recall';
import type { Found } from '../../memory/search/search';
import type { Env } from '../../platform/env';
import type { Reach } from '../../platform/postgres';
import { attempt, deadlineOf, type Exchange } from '../exchange';
import type { UserTurn } from '../request/conversation';
import type { Addition, Plan } from '../threads/step';
import { earnedBy, spendable } from './allowance';
import { lookUpCacheRatios } from './ratios';

const MEMORY_TOKENS = 600;
const CHUNK_TOKENS = 1200;

const REDACTION = /\[redacted[^\]]*\]/;

export interface Recollection {
  plan: Plan;
  recalled: Recalled[];
}

/** Picks the memories that the model can already read in this request. */
function shownIn({ conversation, scope }: Exchange, { keptFrom }: Plan): (memory: Memory) => boolean {
  const { text, turns, messages } = conversation;
  const kept = messages.slice(turns.find(({ history }) => history === keptFrom)?.index ?? 0);
  let words: string | undefined;
  return (memory) => {
    // A hook or a tool showed it, under its id.
    if (text.includes(shortId(memory.id))) return true;
    if (memory.kind === 'summary' && memory.session === scope.session && turns.length > 1) return true;
    words ??= kept
      .flatMap(({ texts }) => texts)
      .join('\n\n')
      .replaceAll('\r\n', '\n');
    return memory.text.split(REDACTION).every((piece) => words?.includes(piece.trim()));
  };
}

function requestFor(env: Env, { text }: UserTurn): RecallRequest {
  // The other half of the time is for going on by keyword alone.
  const embeddingMs = deadlineOf(env) / 2;
  return { query: text.slice(0, LIMITS.queryCharacters), budget: MEMORY_TOKENS, embeddingMs };
}

/** Starts the search for a new turn while its thread is still being looked up. */
export function searchAhead(reach: Reach, turn: UserTurn): Promise<Found> {
  const found = searchFor(reach, requestFor(reach.env, turn));
  // A retry never reads it. Whoever does will see its failure.
  found.catch(() => undefined);
  return found;
}

/** What a folded thread may spend on recall, with what this request saves. Nothing before the first fold. */
async function readAllowance(
  exchange: Exchange,
  { keptFrom, allowance = 0, foldedTokens }: Plan,
): Promise<number | undefined> {
  if (keptFrom === undefined) return undefined;
  return allowance + earnedBy(foldedTokens, await lookUpCacheRatios(exchange));
}

/** The plan with the relevant memory that it has not seen, and the relevant chunks of documents that don't ride whole. */
export async function recollect(
  exchange: Exchange,
  turn: UserTurn,
  plan: Plan,
  exceptSession?: string,
): Promise<Recollection> {
  const { scope, degraded } = exchange;
  const chunked = plan.chunked.map(({ name }) => name);
  const pinned = [...chunked, ...plan.additions.flatMap(({ pin }) => pin?.name ?? [])];
  const request = {
    ...requestFor(scope.env, turn),
    seen: plan.additions.flatMap(({ memories = [] }) => memories),
  };
  const allowance = await readAllowance(exchange, plan);
  const affordable =
    allowance === undefined ? MEMORY_TOKENS : Math.min(spendable(allowance, request.query), MEMORY_TOKENS);
  const isShown = shownIn(exchange, plan);
  // A token for the proxy alone is an app's, whether or not its requests name their end users.
  const isKeptBack = ({ kind }: Memory): boolean => kind === 'commit' && scope.grant.role === 'proxy';
  const unasked: RecallRequest = {
    ...request,
    budget: affordable || MEMORY_TOKENS,
    strict: true,
    // Notes and documents are worth their cost even when past turns are not.
    skip: (memory) =>
      (affordable === 0 && memory.kind === 'passage') || isKeptBack(memory) || isShown(memory),
    exceptSession,
    exceptDocuments: pinned,
  };
  const isPlainSearch = pinned.length === 0 && exceptSession === undefined;

  const [memory, chunks] =
    (await attempt(degraded, 'memory', deadlineOf(scope.env), () =>
      Promise.all([
        recall(scope, unasked, isPlainSearch ? exchange.found : undefined),
        // The user asked for these documents, so their chunks need not clear the higher bar for unasked memory.
        chunked.length > 0
          ? recall(scope, { ...request, budget: CHUNK_TOKENS, skip: isShown, documents: chunked })
          : undefined,
      ]),
    )) ?? [];
  if (memory?.degraded) degraded.add('embedder');
  const recalled = [memory, chunks].filter((one): one is Recalled => Boolean(one?.text));
  const additions = recalled.map(
    ({ text, memories }): Addition => ({
      kind: 'memory',
      history: turn.history,
      text,
      tokens: countTokens(text),
      memories: memories.map(({ id }) => id),
      documents: [...new Set(memories.flatMap(({ document }) => document ?? []))],
    }),
  );
  const spent = affordable > 0 && memory?.text ? countTokens(memory.text) : 0;
  const left = allowance === undefined ? undefined : allowance - spent;
  return { plan: { ...plan, additions: [...plan.additions, ...additions], allowance: left }, recalled };
}
