/** The keys of `.sheaf.json` that decide what goes where, with what people write when they mean one. */
const SPELLINGS = {
  project: /^proj/i,
  exclude: /^ex[ck]?l|^exc[ul]|ignore/i,
  capture: /^cap[tu]/i,
  history: /^hist/i,
};

/** The key that `key` looks like and is not. */
export function keyMeantBy(key: string): string | undefined {
  return Object.entries(SPELLINGS).find(([name, spelling]) => name !== key && spelling.test(key.trim()))?.[0];
}
