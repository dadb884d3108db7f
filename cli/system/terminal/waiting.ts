let isAudible = false;
const told = new Set<string>();

/** For commands. A hook or a library user's program has nobody to tell. */
export function announceWaits(): void {
  isAudible = true;
}

export function hasAudience(): boolean {
  return isAudible;
}

/** Says on stderr, once, what a slow command is waiting for. */
export function tellWaiting(what: string): void {
  if (isAudible && !told.has(what)) console.error(`sheaf: Waiting for ${what}.`);
  told.add(what);
}
