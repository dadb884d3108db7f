import { innermostAt } from '../core/folders';

export const DIRECTORY_SCHEMA = `
  CREATE TABLE bindings (
    person TEXT NOT NULL,
    id TEXT NOT NULL,
    -- The project that its requests lead to by themselves, and whether any of them chose it.
    home TEXT NOT NULL,
    is_bound INTEGER NOT NULL,
    switched_to TEXT,
    cwd TEXT,
    -- Whether a client sent the id. Otherwise Sheaf made it up.
    is_named INTEGER NOT NULL,
    is_briefed INTEGER NOT NULL DEFAULT 0,
    -- Whether it runs in a folder that is kept from capture.
    is_private INTEGER NOT NULL DEFAULT 0,
    -- 0 once the session has ended.
    active_at INTEGER NOT NULL,
    PRIMARY KEY (person, id)
  ) WITHOUT ROWID;
  CREATE INDEX bindings_by_activity ON bindings (person, home, active_at)`;

/** A busy session is written once in this share of the idle time, because Cloudflare bills each row written. */
const ACTIVITY_STEP = 0.01;

export interface Enquiry {
  person: string;
  user?: string;
  session?: string;
  project?: string;
  cwd?: string;
  /** The project when nothing else names one. */
  fallback: string;
  /** Whether to find or start a session when none is sent. */
  infersSession: boolean;
  idleMs: number;
  /** The only projects that the caller may use. */
  allowed?: string[];
}

export interface Located {
  home: string;
  switchedTo?: string;
  session?: string;
  /** Every open session that the request could mean, when there are several. */
  candidates?: { id: string; cwd: string | null; activeAt: number }[];
  isBriefed?: boolean;
  isPrivate?: boolean;
  /** The folder that the session's earlier requests came from. */
  sessionCwd?: string;
  /** The keys of the folders that are off. */
  offFolders?: string[];
}

type Binding = {
  id: string;
  home: string;
  is_bound: number;
  switched_to: string | null;
  cwd: string | null;
  is_named: number;
  is_briefed: number;
  is_private: number;
  active_at: number;
};

function overlap(left: string | null | undefined, right: string | null | undefined): boolean {
  if (!left || !right) return true;
  return Boolean(innermostAt([{ root: left }], right) ?? innermostAt([{ root: right }], left));
}

/**
 * Which session belongs to which project and folder. It lives in the Space object, beside the checkouts'
 * roots, so that one call tells a request its project and its session.
 */
export class SessionDirectory {
  readonly #sql: SqlStorage;
  /** By person. */
  readonly #lastTouched = new Map<string, string>();

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** `atCwd` is the project of the checkout at the request's directory. */
  locate(enquiry: Enquiry, atCwd: string | undefined): Located {
    const { person, session, allowed } = enquiry;
    const sent = session === undefined ? undefined : this.#binding(person, session);
    const chosen = enquiry.project ?? (sent?.is_bound ? sent.home : atCwd);
    const home = chosen ?? enquiry.fallback;
    // The request is about to be refused, and must leave no trace.
    if (allowed && !allowed.includes(home)) return { home };
    if (session === undefined && !enquiry.infersSession) return { home };

    const open = session === undefined ? this.#openAt(home, enquiry) : [];
    const known = sent ?? open[0];
    const id = session ?? known?.id ?? crypto.randomUUID();
    if (session === undefined && !known) this.#dropMadeUp(enquiry, home);
    // A guess must not move a session, nor keep it open while its rivals go idle.
    if (open.length < 2) {
      const cwd = (session === undefined ? (known?.cwd ?? enquiry.cwd) : (enquiry.cwd ?? known?.cwd)) ?? null;
      const is_named = Number(session !== undefined || known?.is_named === 1);
      this.#touch(enquiry, { id, home, cwd, is_named, is_bound: Number(chosen !== undefined) }, known);
    }
    return {
      home,
      session: id,
      switchedTo: known?.switched_to ?? undefined,
      isBriefed: known?.is_briefed === 1,
      isPrivate: known?.is_private === 1,
      sessionCwd: known?.cwd ?? undefined,
      candidates:
        open.length > 1
          ? open.map((rival) => ({ id: rival.id, cwd: rival.cwd, activeAt: rival.active_at }))
          : undefined,
    };
  }

  change(person: string, id: string, { switchedTo, isBriefed, hasEnded, isPrivate }: BindingChange): void {
    this.#sql.exec(
      `UPDATE bindings
       SET switched_to = coalesce(?3, switched_to), is_briefed = max(is_briefed, ?4), active_at = iif(?5, 0, active_at),
           is_private = coalesce(?6, is_private)
       WHERE person = ?1 AND id = ?2`,
      ...[person, id, switchedTo ?? null, Number(isBriefed ?? false), Number(hasEnded ?? false)],
      isPrivate === undefined ? null : Number(isPrivate),
    );
  }

  /**
   * Drops the sessions that have not been active since `before`, but for those that were made private or
   * switched. An ended session has no time, so it is given the negative of the time at which it is first seen here.
   */
  prune(before: number): void {
    this.#sql.exec('UPDATE bindings SET active_at = -? WHERE active_at = 0', Date.now());
    this.#sql.exec(
      'DELETE FROM bindings WHERE abs(active_at) < ? AND NOT is_private AND switched_to IS NULL',
      before,
    );
  }

  removeProject(project: string): void {
    // A private session may still be running, and must stay private wherever its next request leads.
    this.#sql.exec(
      `UPDATE bindings SET home = '', is_bound = 0, cwd = NULL WHERE home = ? AND is_private`,
      project,
    );
    this.#sql.exec('DELETE FROM bindings WHERE home = ?', project);
    this.#sql.exec('UPDATE bindings SET switched_to = NULL WHERE switched_to = ?', project);
  }

  moveProject(from: string, into: string): void {
    this.#sql.exec('UPDATE bindings SET home = ? WHERE home = ?', into, from);
    this.#sql.exec('UPDATE bindings SET switched_to = ? WHERE switched_to = ?', into, from);
  }

  /** The projects of a person's sessions in a folder or below it. */
  homesAt(person: string, root: string): string[] {
    const bindings = this.#sql.exec<{ home: string; cwd: string }>(
      'SELECT DISTINCT home, cwd FROM bindings WHERE person = ? AND cwd IS NOT NULL',
      person,
    );
    const within = bindings.toArray().filter(({ cwd }) => innermostAt([{ root }], cwd));
    return [...new Set(within.map(({ home }) => home))];
  }

  #dropMadeUp({ person, idleMs }: Enquiry, home: string): void {
    this.#sql.exec(
      'DELETE FROM bindings WHERE person = ? AND home = ? AND active_at < ? AND NOT is_named',
      ...[person, home, Date.now() - idleMs],
    );
  }

  #binding(person: string, id: string): Binding | undefined {
    return this.#sql
      .exec<Binding>('SELECT * FROM bindings WHERE person = ? AND id = ?', person, id)
      .toArray()[0];
  }

  /** The most recently active first. */
  #openAt(home: string, { person, cwd, idleMs }: Enquiry): Binding[] {
    const open = this.#sql
      .exec<Binding>(
        `SELECT * FROM bindings
         WHERE person = ? AND home = ? AND active_at > ?
         ORDER BY active_at DESC
         LIMIT 50`,
        ...[person, home, Date.now() - idleMs],
      )
      .toArray()
      .filter((binding) => overlap(binding.cwd, cwd));
    // A made-up session only stood in until the client's own was heard of, unless it was switched.
    const real = open.filter((binding) => binding.is_named || binding.switched_to);
    return real.length > 0 ? real : open.slice(0, 1);
  }

  #touch(
    { person, idleMs }: Enquiry,
    next: Pick<Binding, 'id' | 'home' | 'cwd' | 'is_named' | 'is_bound'>,
    known?: Binding,
  ): void {
    const isSame = known?.home === next.home && known.cwd === next.cwd && known.is_bound === next.is_bound;
    const isLatest = this.#lastTouched.get(person) === next.id;
    this.#lastTouched.set(person, next.id);
    if (isSame && isLatest && Date.now() - known.active_at < idleMs * ACTIVITY_STEP) return;
    this.#sql.exec(
      `INSERT INTO bindings (person, id, home, is_bound, cwd, is_named, active_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
       ON CONFLICT DO UPDATE SET home = ?3, is_bound = ?4, cwd = ?5, is_named = ?6, active_at = ?7`,
      ...[person, next.id, next.home, next.is_bound, next.cwd, next.is_named, Date.now()],
    );
  }
}

export interface BindingChange {
  switchedTo?: string;
  isBriefed?: true;
  hasEnded?: true;
  isPrivate?: boolean;
}
