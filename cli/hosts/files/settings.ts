/** Keys and array indexes, from the top of a file. */
export type KeyPath = (string | number)[];

/** A file of settings, edited in place: no byte changes outside the value that is set or removed. */
export interface Settings {
  get(path: KeyPath): unknown;
  set(path: KeyPath, value: unknown): void;
  remove(path: KeyPath): void;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(value: unknown, [key, ...rest]: KeyPath): unknown {
  if (key === undefined) return value;
  const hasKey = typeof value === 'object' && value !== null && Object.hasOwn(value, key);
  return hasKey ? valueAt((value as Record<string, unknown>)[key], rest) : undefined;
}

/** `value` inside the objects and arrays that `path` names. */
export function nested(path: KeyPath, value: unknown): unknown {
  return path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);
}
