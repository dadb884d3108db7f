import { dayOf } from '../core/days';
import type { Identity, InSession } from '../core/identity';
import { Counters, type LedgerRow, type Line, type Source } from '../core/ledger';

const COUNTERS = Object.keys(Counters.shape) as (keyof Counters)[];
const eachCounter = (write: (name: string) => string): string => COUNTERS.map(write).join(', ');

/** Those that the first step of the schema made. A later counter gets a step of its own. */
const FIRST_COUNTERS = COUNTERS.slice(0, COUNTERS.indexOf('estimatedPrices'));

export const LEDGER_SCHEMA = `
  CREATE TABLE ledger (
    person TEXT NOT NULL,
    session TEXT NOT NULL,
    day TEXT NOT NULL,
    line TEXT NOT NULL,
    model TEXT NOT NULL,
    ${FIRST_COUNTERS.map((name) => `${name} REAL NOT NULL`).join(', ')},
    PRIMARY KEY (person, session, day, line, model)
  ) WITHOUT ROWID;
  CREATE TABLE credited (
    person TEXT NOT NULL,
    session TEXT NOT NULL,
    line TEXT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (person, session, line, source)
  ) WITHOUT ROWID`;

export const ESTIMATED_PRICES_SCHEMA =
  'ALTER TABLE ledger ADD COLUMN estimatedPrices REAL NOT NULL DEFAULT 0';

export interface Entry extends Partial<Counters> {
  line: Line;
  model?: string;
  /** Each adds its tokens to the baseline, the first time that the session meets it. */
  sources?: Source[];
}

export type DayTotals = Omit<LedgerRow, 'person' | 'session'>;

/** A project's ledger. It is kept in one place, so a session's totals always add up to the project's. */
export class Book {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** Calls made outside any session share the empty one. */
  add({ person, session = '' }: Identity, entries: Entry[]): void {
    const day = dayOf(Date.now());
    for (const { line, model = '', sources = [], ...amounts } of entries) {
      const counters = Counters.parse(amounts);
      counters.baseline += this.#credit(person, session, line, sources);
      this.#write({ person, session, day, line, model, ...counters }, (name) => `${name} + excluded.${name}`);
    }
  }

  /** Forgets which sources were credited to sessions with no entry since `before`. The totals stay. */
  prune(before: number): void {
    this.#sql.exec(
      `DELETE FROM credited
       WHERE session != '' AND NOT EXISTS (
         SELECT 1 FROM ledger WHERE person = credited.person AND session = credited.session AND day >= ?
       )`,
      dayOf(before),
    );
  }

  /** The totals of one session, or of the whole project, oldest day first. */
  totals(of?: InSession): DayTotals[] {
    return this.#sql
      .exec<DayTotals>(
        `SELECT day, line, model, ${eachCounter((name) => `sum(${name}) AS ${name}`)}
         FROM ledger
         ${of ? 'WHERE person = ? AND session = ?' : ''}
         GROUP BY day, line, model
         ORDER BY day`,
        ...(of ? [of.person, of.session] : []),
      )
      .toArray();
  }

  /** A page of rows, of one person or of all, for an export. */
  rows(person: string | undefined, offset: number, limit: number): LedgerRow[] {
    return this.#sql
      .exec<LedgerRow>(
        `SELECT * FROM ledger
         WHERE ?1 IS NULL OR person = ?1
         ORDER BY person, session, day, line, model
         LIMIT ?2 OFFSET ?3`,
        ...[person ?? null, limit, offset],
      )
      .toArray();
  }

  /** Takes exported rows. Of two versions of a row the later one stands, so importing twice changes nothing. */
  restore(rows: LedgerRow[]): void {
    for (const row of rows) {
      this.#write(row, (name) => `iif(excluded.requests >= requests, excluded.${name}, ${name})`);
    }
  }

  /** Adds another project's row to this one's totals. */
  absorb(row: LedgerRow): void {
    this.#write(row, (name) => `${name} + excluded.${name}`);
  }

  #write(row: LedgerRow, merged: (name: string) => string): void {
    this.#sql.exec(
      `INSERT INTO ledger VALUES (?, ?, ?, ?, ?, ${eachCounter(() => '?')})
       ON CONFLICT DO UPDATE SET ${eachCounter((name) => `${name} = ${merged(name)}`)}`,
      ...[row.person, row.session, row.day, row.line, row.model, ...COUNTERS.map((name) => row[name])],
    );
  }

  #credit(person: string, session: string, line: Line, sources: Source[]): number {
    if (sources.length === 0) return 0;
    const tokens = new Map(sources.map((source) => [source.key, source.tokens]));
    return this.#sql
      .exec<{ source: string }>(
        `INSERT OR IGNORE INTO credited
         SELECT ?, ?, ?, value FROM json_each(?)
         RETURNING source`,
        ...[person, session, line, JSON.stringify([...tokens.keys()])],
      )
      .toArray()
      .reduce((sum, { source }) => sum + (tokens.get(source) ?? 0), 0);
  }
}
