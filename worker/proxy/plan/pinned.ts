import { countTokens } from '../../core/budget';
import { LIMITS } from '../../core/limits';
import { readDocuments } from '../../memory/documents/documents';
import { attempt, deadlineOf, type Exchange, hasLapsed } from '../exchange';
import type { UserTurn } from '../request/conversation';
import { type Pin, type Plan, tokensOf } from '../threads/step';
import { hasCache } from './ratios';

const TAG = 'sheaf-document';

/** The plan with its whole documents swapped for chunks, if their cache has lapsed or was never there. */
export async function swapped(exchange: Exchange, plan: Plan): Promise<Plan | undefined> {
  const whole = plan.additions.flatMap(({ pin }) => pin ?? []);
  if (whole.length === 0 || (!hasLapsed(exchange) && (await hasCache(exchange)))) return undefined;
  return {
    ...plan,
    additions: plan.additions.filter(({ pin }) => !pin),
    chunked: [...plan.chunked, ...whole],
  };
}

function documentText(name: string, text: string): string {
  const inside = `name=${JSON.stringify(name)}>\n${text}`.replaceAll(`</${TAG}`, `<\\/${TAG}`);
  return `<${TAG} ${inside}\n</${TAG}>`;
}

/** The plan with the pinned documents that it lacks: whole where a cache makes that cheap, else as chunks. */
export async function withPins(exchange: Exchange, turn: UserTurn, plan: Plan, pins: Pin[]): Promise<Plan> {
  const carried = [...plan.chunked, ...plan.additions.flatMap(({ pin }) => pin ?? [])];
  const lacking = [...new Map(pins.map((pin) => [pin.name, pin])).values()].filter(
    (pin) => !carried.some(({ name, hash }) => name === pin.name && hash === pin.hash),
  );
  if (lacking.length === 0) return plan;
  if (!(await hasCache(exchange))) return { ...plan, chunked: [...plan.chunked, ...lacking] };

  const names = lacking.map(({ name }) => name);
  const documents = await attempt(exchange.degraded, 'documents', deadlineOf(exchange.scope.env), () =>
    readDocuments(exchange.scope, names),
  );
  if (!documents) return plan;
  const additions = [...plan.additions];
  const chunked = [...plan.chunked];
  for (const pin of lacking) {
    const document = documents.find(({ name }) => name === pin.name);
    const riding = tokensOf(additions.filter(({ kind }) => kind === 'document'));
    if (document && riding + document.tokens <= LIMITS.pinnedTokens) {
      const text = documentText(pin.name, document.text);
      additions.push({ kind: 'document', history: turn.history, text, tokens: countTokens(text), pin });
    } else {
      chunked.push(pin);
    }
  }
  return { ...plan, additions, chunked };
}
