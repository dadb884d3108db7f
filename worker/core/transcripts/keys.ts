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

/** The words that a turn's key is made from. They are what they were in 0.1.0, so stored ids stay. */
function keyedWordsOf({ text, keyedAs = text }: Turn): string {
  return redact(keyedAs.replaceAll('\0', ''));
}

/**
 * Redacts turns and gives each its key. A key holds no session or time, so a hook, the proxy, a fork and a
 * resume all arrive at the same one. A short turn's key also holds the key before it, and so its place. So does
 * an act's, but no later key holds an act's: learning to read a new kind of act changes no other key.
 */
export async function chainKeys(
  turns: Turn[],
  lastKey = '',
): Promise<{ keyed: KeyedTurn[]; lastKey: string }> {
  const keyed: KeyedTurn[] = [];
  let before = lastKey;
  for (const raw of turns) {
    const { keyedAs, ...turn } = { ...raw, text: redact(raw.text), name: raw.name && redact(raw.name) };
    if (turn.act) {
      keyed.push({ ...turn, key: turn.key ?? (await digest(before, keyedAs ?? '', await contentKey(turn))) });
      continue;
    }
    const words = keyedAs === undefined && !raw.text.includes('\0') ? turn.text : keyedWordsOf(raw);
    const content = await contentKey({ ...turn, text: words });
    const isShort = wordsOf(words).length <= SHORT_CHARACTERS;
    const key = turn.key ?? (isShort ? await digest(before, content) : content);
    if (words) before = key;
    if (turn.text || turn.files?.length) keyed.push({ ...turn, key });
  }
  return { keyed, lastKey: before };
}

export async function withKeys(turns: Turn[], lastKey = ''): Promise<KeyedTurn[]> {
  return (await chainKeys(turns, lastKey)).keyed;
}

/** The key that those after `turns` follow, to pass to `withKeys`. It reads only the end. */
export async function lastKeyOf(turns: Turn[]): Promise<string> {
  const start = turns.findLastIndex(
    (turn) => !turn.act && wordsOf(keyedWordsOf(turn)).length > SHORT_CHARACTERS,
  );
  return (await chainKeys(turns.slice(Math.max(start, 0)))).lastKey;
}
