import { logFailure } from './log';

export const JOBS_SCHEMA = `
  CREATE TABLE jobs (
    name TEXT NOT NULL,
    subject TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    round INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (name, subject)
  ) WITHOUT ROWID`;

/**
 * The schema step that adds jobs to an object whose released schema has none. Such an object may have an alarm
 * set, so the step also makes the job `name` due, with the subject null.
 */
export function jobsSchemaWith(name: string): string {
  return `${JOBS_SCHEMA}; INSERT INTO jobs (name, subject, due_at) VALUES ('${name}', 'null', 0)`;
}

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 5 * 60_000;
/** An alarm that is this late is taken for lost, and set again. */
const OVERDUE_MS = 5000;

/** Must be safe to run twice. It may return the time at which to run again. A throw is retried. */
type Job<Subject> = (subject: Subject, failures: number) => Promise<unknown>;

type Row = { name: string; subject: string; failures: number; round: number };

/**
 * Shares a Durable Object's one alarm among named jobs. A job is pending once for each subject, which is any
 * small JSON value. The platform gives up after six retries and an outage may be longer, so retries are ours.
 */
export class Jobs<Subjects extends Record<string, unknown>> {
  readonly #storage: DurableObjectStorage;
  readonly #jobs: { [Name in keyof Subjects]: Job<Subjects[Name]> };
  #isRunning = false;

  constructor(storage: DurableObjectStorage, jobs: { [Name in keyof Subjects]: Job<Subjects[Name]> }) {
    this.#storage = storage;
    this.#jobs = jobs;
  }

  /**
   * Runs a job at `time`, or when it is already due if that is sooner. A try that is brought forward starts the
   * pauses afresh, or a busy minute of outage would be followed by the longest one.
   */
  schedule<Name extends keyof Subjects & string>(
    name: Name,
    subject: Subjects[Name],
    time: number = Date.now(),
  ): Promise<void> {
    this.#storage.sql.exec(
      `INSERT INTO jobs (name, subject, due_at) VALUES (?1, ?2, ?3)
       ON CONFLICT DO UPDATE SET due_at = min(due_at, ?3), failures = iif(?3 < due_at, 0, failures), round = round + 1`,
      name,
      JSON.stringify(subject),
      time,
    );
    return this.#setAlarm();
  }

  /** Runs a job now, unless it is already waiting: a pause that it asked for, or one after a failure, stands. */
  keepScheduled<Name extends keyof Subjects & string>(name: Name, subject: Subjects[Name]): Promise<void> {
    this.#storage.sql.exec(
      'INSERT INTO jobs (name, subject, due_at) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET round = round + 1',
      name,
      JSON.stringify(subject),
      Date.now(),
    );
    return this.#setAlarm();
  }

  /** Call from `alarm()`. */
  async runDue(): Promise<void> {
    const due = this.#storage.sql
      .exec<Row>('SELECT * FROM jobs WHERE due_at <= ? ORDER BY due_at', Date.now())
      .toArray();
    // Side by side, so that a slow model holds up no other job.
    this.#isRunning = true;
    await Promise.all(due.map((row) => this.#run(row))).finally(() => {
      this.#isRunning = false;
    });
    const next = this.#nextTime();
    if (next !== undefined) await this.#storage.setAlarm(next);
  }

  async #run(row: Row): Promise<void> {
    try {
      const next = await this.#jobs[row.name]?.(JSON.parse(row.subject), row.failures);
      this.#finish(row, typeof next === 'number' ? next : undefined, 0);
    } catch (error) {
      logFailure(`job.${row.name}`, error, { failures: row.failures + 1 });
      const pause = Math.min(FIRST_RETRY_MS * 2 ** row.failures, LONGEST_RETRY_MS);
      this.#finish(row, Date.now() + pause, row.failures + 1);
    }
  }

  /** A job that was scheduled again while it ran is in a later round, and stays due. */
  #finish({ name, subject, round }: Row, next: number | undefined, failures: number): void {
    const { sql } = this.#storage;
    const thisRound = 'name = ? AND subject = ? AND round = ?';
    const key = [name, subject, round];
    if (next === undefined) sql.exec(`DELETE FROM jobs WHERE ${thisRound}`, ...key);
    else sql.exec(`UPDATE jobs SET due_at = ?, failures = ? WHERE ${thisRound}`, next, failures, ...key);
  }

  #nextTime(): number | undefined {
    const { next } = this.#storage.sql
      .exec<{ next: number | null }>('SELECT min(due_at) AS next FROM jobs')
      .one();
    return next === null ? undefined : Math.max(next, Date.now() + 1);
  }

  /** Each change of the alarm is a billed write, so it is only brought forward, and not while it runs. */
  async #setAlarm(): Promise<void> {
    if (this.#isRunning) return;
    const set = await this.#storage.getAlarm();
    const time = this.#nextTime();
    if (time === undefined) return;
    const isComing = set !== null && set <= time && set > Date.now() - OVERDUE_MS;
    if (!isComing) await this.#storage.setAlarm(time);
  }
}
