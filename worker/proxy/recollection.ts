import { countTokens } from '../core/budget';
import { LIMITS } from '../core/limits';
import { type Memory, shortId } from '../core/memory';
import { type Recalled, type RecallRequest, recall } from '../memory/recall';
import { earnedBy, spendable } from './allowance';
import type { UserTurn } from './conversation';
import { attempt, DATABASE_DEADLINE_MS, type Exchange } from './exchange';
import { ratiosOf } from './ratios';
import type { Addition, Plan } from './threads/step';

const MEMORY_TOKENS = 600;
const CHUNK_TOKENS = 1200;
/** Leaves the search time to go by keyword alone. */
const EMBEDDING_MS = 1500;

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

/** The plan with the relevant memory that it has not seen, and the relevant chunks of documents that don't ride whole. */
export async function recollect(
  exchange: Exchange,
  turn: UserTurn,
  plan: Plan,
  exceptSession?: string,
): Promise<Recollection> {
  const { scope, degraded } = exchange;
  const chunked = plan.chunked.map(({ name }) => name);
  const whole = plan.additions.flatMap(({ pin }) => pin?.name ?? []);
  const allowance =
    plan.keptFrom === undefined
      ? undefined
      : (plan.allowance ?? 0) + earnedBy(plan.foldedTokens, await ratiosOf(exchange));
  const query = turn.text.slice(0, LIMITS.queryCharacters);
  const affordable = Math.floor(
    Math.min(allowance === undefined ? MEMORY_TOKENS : spendable(allowance, query), MEMORY_TOKENS),
  );
  const isShown = shownIn(exchange, plan);
  const shared = {
    query,
    seen: plan.additions.flatMap(({ memories = [] }) => memories),
    // Notes and documents are worth their cost even when past turns are not.
    skip: (memory: Memory) => (affordable === 0 && memory.kind === 'passage') || isShown(memory),
    embeddingMs: EMBEDDING_MS,
  };
  const requests: RecallRequest[] = [
    {
      ...shared,
      budget: affordable || MEMORY_TOKENS,
      strict: true,
      exceptSession,
      exceptDocuments: [...whole, ...chunked],
    },
  ];
  // The user asked for these documents, so their chunks need not clear the higher bar for unasked memory.
  if (chunked.length > 0) requests.push({ ...shared, budget: CHUNK_TOKENS, documents: chunked });

  const answers = await attempt(degraded, 'memory', DATABASE_DEADLINE_MS, () =>
    Promise.all(requests.map((request) => recall(scope, request))),
  );
  if (answers?.some((answer) => answer.degraded)) degraded.add('embedder');
  const recalled = answers?.filter(({ text }) => text) ?? [];
  const additions = recalled.map(
    ({ text, memories }): Addition => ({
      kind: 'memory',
      history: turn.history,
      text,
      tokens: countTokens(text),
      memories: memories.map(({ id }) => id),
    }),
  );
  const spent = affordable > 0 && answers?.[0]?.text ? (additions[0]?.tokens ?? 0) : 0;
  const left = allowance === undefined ? undefined : allowance - spent;
  return { plan: { ...plan, additions: [...plan.additions, ...additions], allowance: left }, recalled };
}
