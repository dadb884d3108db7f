import type { Usage } from '../../ledger/prices';
import type { Env } from '../../platform/env';
import { type Caching, countOf, type Fields, fieldsOf, type Insertion, isFields } from './format';

// What OpenAI's two formats share.

export function upstream(env: Env): string {
  return env.SHEAF_OPENAI_URL || 'https://api.openai.com';
}

/**
 * The cache needs no breakpoint. It is kept for up to a day, or for five to ten idle minutes in memory. Zero data
 * retention shortens it unseen, but to take a warm cache for a cold one would break it and hide the loss.
 */
export function caching({ prompt_cache_retention }: Fields): Caching {
  return { isOn: true, seconds: prompt_cache_retention === 'in_memory' ? 600 : 86_400, writeRatio: 1 };
}

/** A string stays a string, because some compatible servers take nothing else. */
export function insertParts(type: string, content: string, { leading, memory }: Insertion): string {
  const isString = content.startsWith('"');
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const part = (text: string): string => JSON.stringify({ type, text });
  return [
    content[0],
    ...leading.map(({ text }) => (isString ? escaped(`${text}\n\n`) : `${part(text)},`)),
    content.slice(1, -1),
    ...memory.map((text) => (isString ? escaped(`\n\n${text}`) : `,${part(text)}`)),
    content.at(-1),
  ].join('');
}

export function usageOf(usage: unknown): Usage | undefined {
  if (!isFields(usage)) return undefined;
  const details = fieldsOf(usage.prompt_tokens_details ?? usage.input_tokens_details);
  return {
    input: countOf(usage.prompt_tokens ?? usage.input_tokens),
    cacheRead: countOf(details.cached_tokens ?? usage.prompt_cache_hit_tokens),
    cacheWrite: countOf(details.cache_write_tokens),
    output: countOf(usage.completion_tokens ?? usage.output_tokens),
  };
}

export function endUsers({ safety_identifier, user }: Fields): unknown[] {
  return [safety_identifier, user];
}
