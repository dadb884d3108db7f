import { digest } from '../hash';
import { redact } from '../redact';
import type { Turn } from './format';

/** Up to this length, the same words are often said again with another meaning: "yes", "Done." */
const SHORT_CHARACTERS = 40;

export type KeyedTurn = Turn & { key: string };

/** Hosts and wire formats space the same blocks differently. */
function wordsOf(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** A hash of who said what, wherever it was said. */
export function contentKey({ role, name, text }: Turn): Promise<string> {
  return digest(role, name ?? '', wordsOf(text));
}

/**
 * Redacts turns and gives each its key. A key holds no session, time or id, so a hook, the proxy, a fork and
 * a resume all arrive at the same one. A short turn's key also holds the key before it, and so its place.
 */
export async function withKeys(turns: Turn[], lastKey = ''): Promise<KeyedTurn[]> {
  const keyed: KeyedTurn[] = [];
  let before = lastKey;
  for (const raw of turns) {
    const turn = { ...raw, text: redact(raw.text), name: raw.name && redact(raw.name) };
    const content = await contentKey(turn);
    const isShort = wordsOf(turn.text).length <= SHORT_CHARACTERS;
    const key = turn.key ?? (isShort ? await digest(before, content) : content);
    if (turn.text) before = key;
    keyed.push({ ...turn, key });
  }
  return keyed;
}

/** The key of the last of `turns`, to pass to `withKeys` for those that follow. It reads only the end. */
export async function lastKeyOf(turns: Turn[]): Promise<string> {
  const start = turns.findLastIndex(({ text }) => wordsOf(redact(text)).length > SHORT_CHARACTERS);
  const keyed = await withKeys(turns.slice(Math.max(start, 0)));
  return keyed.findLast(({ text }) => text)?.key ?? '';
}
