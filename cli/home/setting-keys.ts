/** Each key of `.sheaf.json`, with what people write when they mean it. */
const KEYS = {
  project: /^proj/i,
  exclude: /^ex[ck]?l|^exc[ul]|ignore/i,
  capture: /^cap[tu]/i,
};

export const SETTING_KEYS: string[] = Object.keys(KEYS);

export interface UnknownKey {
  key: string;
  /** The setting that it looks like. */
  meant?: string;
}

/** The keys that Sheaf does not read, other than an editor's `$schema` and a comment such as `"//"`. */
export function unknownKeysOf(settings: unknown): UnknownKey[] {
  if (typeof settings !== 'object' || settings === null || Array.isArray(settings)) return [];
  return Object.keys(settings)
    .filter((key) => !SETTING_KEYS.includes(key) && !/^(\$|\/\/)/.test(key))
    .map((key) => ({
      key,
      meant: Object.entries(KEYS).find(([, spelling]) => spelling.test(key.trim()))?.[0],
    }));
}
