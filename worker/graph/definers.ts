import { attachedKey, extensionKey } from './names';
import type { Snapshot } from './snapshot';

/** A name that more files define is common, and not all of them are read for it. */
export const COMMON_NAME_FILES = 200;

/** The files that may define `Owner.name`. For a common name, only those that the index ties to its owner. */
export function definersOf(snapshot: Snapshot, name: string, owner?: string): string[] {
  const paths = snapshot.defining(name);
  if (owner === undefined || paths.length <= COMMON_NAME_FILES) return paths;
  const keys = [owner, attachedKey(owner, name), extensionKey(name)];
  const owning = new Set(keys.flatMap((key) => snapshot.defining(key)));
  return paths.filter((path) => owning.has(path));
}
