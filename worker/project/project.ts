import { DurableObject } from 'cloudflare:workers';
import type { HolderFilter, Identity, InSession } from '../core/identity';
import type { LedgerRow } from '../core/ledger';
import {
  DEFAULT_SETTINGS,
  type ProjectSettings,
  type SettingsChange,
  sharedKinds,
} from '../core/project-settings';
import type { InsertionPage } from '../core/proxy';
import type { EndUserEntry, SessionEntry } from '../core/sessions';
import type { MemoryTie } from '../core/ties';
import type { Env } from '../platform/env';
import { JOBS_SCHEMA, Jobs } from '../platform/jobs';
import { eraseObject, migrateObject } from '../platform/object-schema';
import { insertRow, type TableRow, tablesOf } from '../platform/object-tables';
import { objectNamed } from '../platform/objects';
import { pruneDaily } from '../platform/pruning';
import { Book, type DayTotals, type Entry, ESTIMATED_PRICES_SCHEMA, LEDGER_SCHEMA } from './book';
import {
  HOOK_INSERTIONS_SCHEMA,
  type HookInsertion,
  HookInsertions,
  SENT_PARTS_SCHEMA,
} from './hook-insertions';
import {
  BACKLOG_SCHEMA,
  type PersonsSession,
  SESSION_INDEX_SCHEMA,
  type SessionFilter,
  SessionIndex,
  type Whose,
} from './session-index';
import { TIES_SCHEMA, Ties } from './ties';

const SCHEMA = [
  [SESSION_INDEX_SCHEMA, TIES_SCHEMA, JOBS_SCHEMA, LEDGER_SCHEMA, HOOK_INSERTIONS_SCHEMA].join(';'),
  BACKLOG_SCHEMA,
  ESTIMATED_PRICES_SCHEMA,
  SENT_PARTS_SCHEMA,
];

const ROWS_PER_CALL = 2000;

/** What this object needs of memory's Backfill object, which is in a higher layer. */
interface LateTying extends Rpc.DurableObjectBranded {
  tieSoon(identity: Identity): Promise<void>;
}

/** One project's settings, its index of sessions and what hooks gave them, its notes by symbol and its ledger. */
export class Project extends DurableObject<Env> {
  readonly #sessions = new SessionIndex(this.ctx.storage.sql);
  readonly #insertions = new HookInsertions(this.ctx.storage.sql);
  readonly #book = new Book(this.ctx.storage.sql);
  readonly #jobs = new Jobs<{ tie: Identity }>(this.ctx.storage, {
    tie: (identity) =>
      objectNamed<LateTying>(this.env.BACKFILL, identity.space, identity.project).tieSoon(identity),
  });
  readonly #ties = new Ties(this.ctx.storage.sql);

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    migrateObject(state.storage, SCHEMA);
  }

  settings(): ProjectSettings {
    return { ...DEFAULT_SETTINGS, ...this.ctx.storage.kv.get<SettingsChange>('settings') };
  }

  changeSettings(change: SettingsChange): ProjectSettings {
    const { kv } = this.ctx.storage;
    kv.put('settings', { ...kv.get<SettingsChange>('settings'), ...change });
    return this.settings();
  }

  putSession(person: string, entry: SessionEntry): void {
    this.#sessions.put(person, entry);
  }

  sessions(person: string, filter: SessionFilter = {}): SessionEntry[] {
    return this.#sessions.of(person, filter);
  }

  endUsers(person: string, offset: number, limit: number): EndUserEntry[] {
    return this.#sessions.endUsersOf(person, offset, limit);
  }

  sessionPage(person: string | undefined, offset: number, limit: number): PersonsSession[] {
    return this.#sessions.page(person, offset, limit);
  }

  restoreSessions(sessions: PersonsSession[]): void {
    for (const { person, ...entry } of sessions) {
      const [known] = this.#sessions.of(person, { id: entry.id });
      if (!known || known.activeAt < entry.activeAt) this.#sessions.put(person, entry);
    }
  }

  removeSessions(sessions: PersonsSession[]): void {
    for (const { person, id } of sessions) this.#sessions.remove(person, id);
  }

  removeSessionsOf(holders: HolderFilter): void {
    this.#sessions.removeAllOf(holders);
  }

  setBacklogged(session: Whose, isBacklogged: boolean): void {
    this.#sessions.setBacklogged(session, isBacklogged);
  }

  undelivered(holders: HolderFilter, id: string | undefined, limit: number): Whose[] {
    return this.#sessions.undelivered(holders, id, limit);
  }

  addHookInsertion(identity: InSession, insertion: HookInsertion): void {
    this.#insertions.add(identity, insertion);
    this.#prune();
  }

  hookInsertions(identity: InSession, page: InsertionPage): HookInsertion[] {
    return this.#insertions.of(identity, page);
  }

  rowsOf(table: string, offset: number): TableRow[] {
    const query = `SELECT * FROM "${table}" LIMIT ${ROWS_PER_CALL} OFFSET ?`;
    return this.ctx.storage.sql.exec<TableRow>(query, offset).toArray();
  }

  /** Takes the rows of a project that is being merged into this one. Until `endAbsorbing`, none is taken twice. */
  async absorb(space: string, from: string): Promise<void> {
    const { kv, sql } = this.ctx.storage;
    const source = objectNamed<Project>(this.env.PROJECT, space, from);
    const progress = (): Record<string, number> => kv.get(`absorbed ${from}`) ?? {};
    for (const table of tablesOf(sql).filter((name) => name !== 'jobs')) {
      for (let isWhole = false; !isWhole; ) {
        const offset = progress()[table] ?? 0;
        const rows = await source.rowsOf(table, offset);
        if (offset !== (progress()[table] ?? 0)) continue;
        this.ctx.storage.transactionSync(() => {
          for (const row of rows) {
            if (table === 'ledger') this.#book.absorb(row as LedgerRow);
            else insertRow(sql, table, row);
          }
          kv.put(`absorbed ${from}`, { ...progress(), [table]: offset + rows.length });
        });
        isWhole = rows.length < ROWS_PER_CALL;
      }
    }
  }

  endAbsorbing(from: string): void {
    this.ctx.storage.kv.delete(`absorbed ${from}`);
  }

  erase(): Promise<void> {
    return eraseObject(this.ctx.storage, SCHEMA);
  }

  replaceTies(memories: string[], ties: MemoryTie[]): void {
    this.#ties.replace(memories, ties);
  }

  /** Says that a memory could not be tied, because the project has no code yet. */
  awaitCode(): void {
    this.ctx.storage.kv.put('awaitsCode', true);
  }

  async codeArrived(identity: Identity): Promise<void> {
    if (this.ctx.storage.kv.delete('awaitsCode')) await this.#jobs.schedule('tie', identity);
  }

  override alarm(): Promise<void> {
    return this.#jobs.runDue();
  }

  tiesNear({ person, user }: Identity, paths: string[], anchors: string[]): MemoryTie[] {
    if (user) return this.#ties.near(paths, anchors, false);
    return this.#ties.near(paths, anchors, sharedKinds(this.settings()).includes('summary') || person);
  }

  addToLedger(identity: Identity, entries: Entry[]): void {
    this.#book.add(identity, entries);
    this.#prune();
  }

  #prune(): void {
    pruneDaily(this.ctx.storage, (before) => {
      this.#book.prune(before);
      this.#insertions.prune(before);
    });
  }

  ledgerTotals(identity?: InSession): DayTotals[] {
    return this.#book.totals(identity);
  }

  ledgerRows(person: string | undefined, offset: number, limit: number): LedgerRow[] {
    return this.#book.rows(person, offset, limit);
  }

  restoreLedger(rows: LedgerRow[]): void {
    this.#book.restore(rows);
  }
}
