import type { Inserted, InsertionPage } from '../../core/proxy';
import { hashOf } from '../request/conversation';
import type { Addition, Step, Traffic, VoidThinking } from './step';

export const STEPS_SCHEMA = `
  CREATE TABLE steps (
    id TEXT PRIMARY KEY,
    parent TEXT,
    history TEXT NOT NULL,
    person TEXT NOT NULL,
    project TEXT NOT NULL,
    session TEXT NOT NULL,
    at INTEGER NOT NULL,
    answered INTEGER NOT NULL DEFAULT 0,
    continued INTEGER NOT NULL DEFAULT 0,
    rewrites INTEGER NOT NULL,
    -- The rest of the step. Its plan lists only its own additions, or all of them if it rewrites.
    details TEXT NOT NULL,
    traffic TEXT
  );
  CREATE INDEX steps_by_history ON steps (history, at);
  CREATE INDEX steps_by_session ON steps (project, person, session, history);
  -- How an answer is known when it comes back in a history, or by the provider's name for it.
  CREATE TABLE marks (
    mark TEXT NOT NULL,
    step TEXT NOT NULL,
    PRIMARY KEY (mark, step)
  ) WITHOUT ROWID;
  -- Apart from the steps, so that a pinned document is stored once however many threads carry it.
  CREATE TABLE texts (
    project TEXT NOT NULL,
    hash TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (project, hash)
  )`;

export const HOLDERS_SCHEMA = `
  -- The column person now holds a holder. A step from before then may be of any end user of that person.
  ALTER TABLE steps ADD is_unclaimed INTEGER NOT NULL DEFAULT 1;
  DROP INDEX steps_by_history;
  CREATE INDEX steps_by_history ON steps (history, person, at);
  CREATE INDEX steps_by_parent ON steps (parent)`;

/** Enough of a step to choose between it and others at the same history. */
export type Contender = {
  id: string;
  parent: string | null;
  project: string;
  session: string;
  at: number;
  answered: number;
  continued: number;
  is_unclaimed: number;
};

type Row = Contender & { history: string; rewrites: number; details: string; traffic: string | null };
type Details = Pick<Step, 'turn' | 'agent' | 'mode' | 'plan'>;

const CANDIDATE = 'id, parent, project, session, at, answered, continued, is_unclaimed';
/** A common opening such as "hi" has any number of steps. */
const MOST_CANDIDATES = 20;

/** The steps of a Threads object. In `details`, an addition's text is replaced by its hash. */
export class Steps {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** The latest steps at a history, and those of one session there however old. Newest first. */
  at(history: string, person: string, project: string, session: string | undefined): Contender[] {
    return this.#sql
      .exec<Contender>(
        `SELECT * FROM (SELECT ${CANDIDATE} FROM steps WHERE history = ?1 AND person = ?2 ORDER BY at DESC LIMIT ?5)
         UNION
         SELECT ${CANDIDATE} FROM steps WHERE project = ?3 AND person = ?2 AND session = ?4 AND history = ?1
         ORDER BY at DESC`,
        ...[history, person, project, session ?? null, MOST_CANDIDATES],
      )
      .toArray();
  }

  /** Those of `histories` at which there is any step. */
  known(person: string, histories: string[]): Set<string> {
    const rows = this.#sql.exec<{ value: string }>(
      'SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM steps WHERE history = value AND person = ?)',
      JSON.stringify(histories),
      person,
    );
    return new Set(rows.toArray().map(({ value }) => value));
  }

  /** The steps that were answered with a mark: the session's first, then the project's, then the newest. */
  marked(mark: string, person: string, project: string, session: string | undefined): Contender[] {
    return this.#sql
      .exec<Contender>(
        `SELECT ${CANDIDATE}
         FROM marks JOIN steps ON id = step
         WHERE mark = ? AND person = ?
         ORDER BY session IS ? DESC, project = ? DESC, at DESC
         LIMIT ?`,
        ...[mark, person, session ?? null, project, MOST_CANDIDATES],
      )
      .toArray();
  }

  /** A step with its whole plan, gathered from its ancestors back to the last rewrite. */
  load(id: string): Step | undefined {
    const line = this.#sql
      .exec<Row>(
        `WITH RECURSIVE line AS (
           SELECT *, 0 AS distance FROM steps WHERE id = ?
           UNION ALL
           SELECT steps.*, distance + 1 FROM line JOIN steps ON steps.id = line.parent WHERE NOT line.rewrites
         )
         SELECT id, parent, history, project, session, rewrites, details, traffic
         FROM line
         WHERE distance = 0 OR json_array_length(details, '$.plan.additions') > 0
         ORDER BY distance DESC`,
        id,
      )
      .toArray();
    const row = line.at(-1);
    if (!row) return undefined;
    const { details, traffic, rewrites, parent, history, project, session } = row;
    const { plan, ...rest }: Details = JSON.parse(details);
    return {
      ...rest,
      id,
      parent,
      history,
      project,
      session,
      rewrites: rewrites === 1,
      plan: { ...plan, additions: line.flatMap((ancestor) => this.#additionsOf(ancestor)) },
      traffic: traffic ? JSON.parse(traffic) : undefined,
    };
  }

  /** `step.plan` holds only the additions that its parent's plan lacks, unless it rewrites. */
  add(person: string, { id, parent, history, project, session, rewrites, traffic, ...details }: Step): void {
    const additions = details.plan.additions.map(({ text, ...addition }) => {
      if (addition.forgottenAt) return { ...addition, text };
      const hash = hashOf(text);
      this.#sql.exec('INSERT OR IGNORE INTO texts VALUES (?, ?, ?)', project, hash, text);
      return { ...addition, text: hash };
    });
    this.#sql.exec(
      `INSERT OR IGNORE INTO steps (id, parent, history, person, project, session, at, rewrites, details, traffic, is_unclaimed)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)`,
      ...[id, parent, history, person, project, session, Date.now(), Number(rewrites)],
      JSON.stringify({ ...details, plan: { ...details.plan, additions } }),
      traffic ? JSON.stringify(traffic) : null,
    );
    this.#sql.exec('UPDATE steps SET continued = 1 WHERE id = ? AND NOT continued', parent);
  }

  answer(id: string, marks: string[], traffic: Traffic | undefined): void {
    this.#sql.exec(
      'INSERT OR IGNORE INTO marks SELECT value, ? FROM json_each(?)',
      id,
      JSON.stringify(marks),
    );
    this.#sql.exec(
      'UPDATE steps SET answered = 1, traffic = coalesce(?, traffic) WHERE id = ?',
      traffic ? JSON.stringify(traffic) : null,
      id,
    );
  }

  voidThinking(id: string, thinking: VoidThinking): void {
    this.#sql.exec(
      `UPDATE steps SET details = json_set(details, '$.plan.voidThinking', json(?)) WHERE id = ?`,
      JSON.stringify(thinking),
      id,
    );
  }

  /** What was put into a session's threads, newest first. The text of a block of memories is as it was sent. */
  inserted(person: string, project: string, session: string, { before, limit }: InsertionPage): Inserted[] {
    const rows = this.#sql.exec<Row>(
      `SELECT * FROM steps
       WHERE project = ? AND person = ? AND session = ? AND at < ?
         AND json_array_length(details, '$.plan.additions') > 0
       ORDER BY at DESC
       LIMIT ?`,
      ...[project, person, session, before, limit],
    );
    return rows.toArray().flatMap((row) => {
      const { turn, agent, plan }: Details = JSON.parse(row.details);
      const isNew = ({ kind, history }: Addition): boolean => history === row.history || kind === 'summary';
      return plan.additions
        .filter(isNew)
        .map(({ kind, tokens, memories = [], pin, forgottenAt, text: hash }) => {
          const sent = kind === 'memory' && !forgottenAt ? this.#textOf(project, hash) : (pin?.name ?? '');
          const text = forgottenAt ? 'It is forgotten.' : sent;
          return { at: row.at, turn, agent, kind, tokens, memories, text };
        });
    });
  }

  deleteProject(project: string): void {
    this.#sql.exec('DELETE FROM marks WHERE step IN (SELECT id FROM steps WHERE project = ?)', project);
    this.#sql.exec('DELETE FROM steps WHERE project = ?', project);
    this.#sql.exec('DELETE FROM texts WHERE project = ?', project);
  }

  #additionsOf({ project, details }: Row): Addition[] {
    return (JSON.parse(details) as Details).plan.additions.map((addition) => {
      if (addition.forgottenAt) return addition;
      return { ...addition, text: this.#textOf(project, addition.text) };
    });
  }

  #textOf(project: string, hash: string): string {
    const query = 'SELECT text FROM texts WHERE project = ? AND hash = ?';
    return this.#sql.exec<{ text: string }>(query, project, hash).one().text;
  }
}
