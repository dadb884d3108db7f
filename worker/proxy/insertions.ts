import { LIMITS } from '../core/limits';
import { logFailure } from '../log';
import { type Recalled, recall } from '../memory/recall';
import { sessionObject } from '../objects';
import type { Scope } from '../scope';
import type { UserTurn } from './conversation';

const INSERTION_TOKENS = 600;
const RECALL_DEADLINE_MS = 4000;

export interface Insertions {
  /** By the index of the message that takes them. */
  texts: Map<number, string>;
  /** How many memories the newest turn got. */
  retrieved: number;
  degraded: boolean;
}

/** Names a conversation by how it opens, which a fork or a resume keeps while its session id changes. */
export function conversationId(opening: UserTurn): string {
  return `chat-${opening.history.slice(0, 16)}`;
}

async function recallInTime(scope: Scope, turn: UserTurn, seen: string[]): Promise<Recalled | undefined> {
  const request = { query: turn.text.slice(0, LIMITS.queryCharacters), budget: INSERTION_TOKENS, seen };
  try {
    return await Promise.race([
      recall(scope, request),
      scheduler.wait(RECALL_DEADLINE_MS).then(() => undefined),
    ]);
  } catch (error) {
    logFailure('proxy.recall', error);
    return undefined;
  }
}

/** Every earlier insertion of this conversation, and a new one if its last turn is new. */
export async function insertionsFor(scope: Scope, opening: UserTurn, turns: UserTurn[]): Promise<Insertions> {
  const store = sessionObject(
    scope.env,
    scope.space,
    scope.person,
    `${scope.project}/${conversationId(opening)}`,
  );
  const known = new Map(
    (await store.insertions(turns.map(({ history }) => history))).map((row) => [row.history, row]),
  );
  const latest = turns.at(-1) ?? opening;
  let degraded = false;
  if (!latest.answered && !known.has(latest.history)) {
    const recalled = await recallInTime(
      scope,
      latest,
      [...known.values()].flatMap(({ memories }) => memories),
    );
    const memories = recalled?.memories.map(({ id }) => id) ?? [];
    degraded = !recalled;
    known.set(
      latest.history,
      await store.settle({ history: latest.history, text: recalled?.text ?? '', memories }),
    );
  }
  // Replayed byte for byte: one changed character voids the provider's cache from here on.
  const texts = new Map(turns.map(({ index, history }) => [index, known.get(history)?.text ?? '']));
  return {
    texts,
    retrieved: latest.answered ? 0 : (known.get(latest.history)?.memories.length ?? 0),
    degraded,
  };
}
