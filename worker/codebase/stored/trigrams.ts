// Queries of the trigram index. Each is met by every text that can match, and nothing stands for "any text".
import { ALL, ANY, LITERAL, type Literals } from '../../core/regex-literals';

/** More would narrow the search little, and each costs a lookup. */
const MOST_TRIGRAMS = 16;
const MOST_OPTIONS = 100;
const DEEPEST = 8;

function joined(queries: string[], operator: 'AND' | 'OR'): string | undefined {
  return queries.length > 0 ? `(${queries.join(` ${operator} `)})` : undefined;
}

export function trigramsOfText(text: string): string | undefined {
  const characters = [...text.toWellFormed()];
  const all = characters.slice(2).map((_, at) => characters.slice(at, at + 3).join(''));
  const usable = [...new Set(all)].filter((trigram) => !/[\0\r\ufffd]/.test(trigram));
  const step = Math.ceil(usable.length / MOST_TRIGRAMS);
  const quoted = usable
    .filter((_, at) => at % step === 0)
    .map((trigram) => `"${trigram.replaceAll('"', '""')}"`);
  return joined(quoted, 'AND');
}

export function anyOf(queries: (string | undefined)[]): string | undefined {
  const known = queries.filter((query) => query !== undefined);
  return known.length === queries.length && known.length <= MOST_OPTIONS ? joined(known, 'OR') : undefined;
}

export function trigramsOfRegex(required: Literals | null, depth = 0): string | undefined {
  if (!required || depth > DEEPEST) return undefined;
  if (required.type === LITERAL) return trigramsOfText(required.str);
  const parts = required.subs.map((sub) => trigramsOfRegex(sub, depth + 1));
  if (required.type === ANY) return anyOf(parts);
  return required.type === ALL
    ? joined(
        parts.filter((part) => part !== undefined),
        'AND',
      )
    : undefined;
}
