import { holderOf, type InSession } from '../core/identity';
import type { Inserted, InsertionPage, SentPart } from '../core/proxy';

export const HOOK_INSERTIONS_SCHEMA = `
  -- Ids only. The words stay in Postgres, where they can be forgotten.
  CREATE TABLE hook_insertions (
    person TEXT NOT NULL,
    session TEXT NOT NULL,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    memories TEXT NOT NULL
  );
  CREATE INDEX hook_insertions_by_session ON hook_insertions (person, session)`;

export const SENT_PARTS_SCHEMA = `ALTER TABLE hook_insertions ADD parts TEXT NOT NULL DEFAULT 'null'`;

export interface HookInsertion extends Pick<Inserted, 'at' | 'kind' | 'tokens' | 'memories'> {
  /** By the memory's id. Null for what 0.1.0 noted. */
  parts: Record<string, SentPart> | null;
}

type Row = Pick<HookInsertion, 'at' | 'kind' | 'tokens'> & { memories: string; parts: string };

/** What hooks were given to put into sessions. The proxy keeps its own, because it must replay them. */
export class HookInsertions {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  add(identity: InSession, { at, kind, tokens, memories, parts }: HookInsertion): void {
    this.#sql.exec(
      'INSERT INTO hook_insertions VALUES (?, ?, ?, ?, ?, ?, ?)',
      ...[
        holderOf(identity),
        identity.session,
        at,
        kind,
        tokens,
        JSON.stringify(memories),
        JSON.stringify(parts),
      ],
    );
  }

  /** Drops those of the sessions that have had none since `before`. */
  prune(before: number): void {
    this.#sql.exec(
      `DELETE FROM hook_insertions
       WHERE (person, session) IN (
         SELECT person, session FROM hook_insertions GROUP BY person, session HAVING max(at) < ?
       )`,
      before,
    );
  }

  /** The newest first. */
  of(identity: InSession, { before, limit }: InsertionPage): HookInsertion[] {
    return this.#sql
      .exec<Row>(
        `SELECT at, kind, tokens, memories, parts
         FROM hook_insertions
         WHERE person = ? AND session = ? AND at < ?
         ORDER BY rowid DESC
         LIMIT ?`,
        ...[holderOf(identity), identity.session, before, limit],
      )
      .toArray()
      .map((row) => ({ ...row, memories: JSON.parse(row.memories), parts: JSON.parse(row.parts) }));
  }
}
