import { DAY_MS } from '../core/days';
import type { FactsStore } from './facts-store';

export const UNUSED_FACTS_SCHEMA = `
  CREATE TABLE unused_facts (
    key TEXT PRIMARY KEY,
    since INTEGER NOT NULL
  ) WITHOUT ROWID`;

/** Long enough that going back to last week's branch parses nothing. */
const KEPT_MS = 7 * DAY_MS;
/** Keeps one sweep well inside an alarm's CPU time. */
const MOST_DROPPED = 5000;

/**
 * Marks the facts that no snapshot names, and drops those marked seven days ago. Marks are made here and
 * not by each sync, which then writes nothing for them. Returns when to sweep next, if any mark is left.
 */
export function sweepUnusedFacts(sql: SqlStorage, facts: FactsStore, inUse: Set<string>): number | undefined {
  const now = Date.now();
  const marks = new Map(sql.exec('SELECT key, since FROM unused_facts').raw<[string, number]>());
  const unused: string[] = [];
  for (const key of facts.keys()) if (!inUse.has(key)) unused.push(key);
  const due = unused.filter((key) => (marks.get(key) ?? now) <= now - KEPT_MS);
  const dropped = due.slice(0, MOST_DROPPED);

  for (const key of dropped) facts.delete(key);
  for (const key of [...marks.keys()].filter((marked) => inUse.has(marked)).concat(dropped)) {
    sql.exec('DELETE FROM unused_facts WHERE key = ?', key);
  }
  for (const key of unused) if (!marks.has(key)) sql.exec('INSERT INTO unused_facts VALUES (?, ?)', key, now);

  if (due.length > dropped.length) return now;
  return unused.length > dropped.length ? now + DAY_MS : undefined;
}
