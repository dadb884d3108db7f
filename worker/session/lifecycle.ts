import { holderOf, type InSession } from '../core/identity';
import { inTurn } from '../core/in-turn';
import type { NewMemory } from '../core/memory';
import { idleMs, type SessionEvent } from '../core/sessions';
import type { Turn } from '../core/transcripts/format';
import { contentKey, withKeys } from '../core/transcripts/keys';
import { recordSummarySpend } from '../ledger/entries';
import { passagesOf } from '../memory/capture';
import { chooseAnswer, withoutForgottenActs } from '../memory/store/turns';
import { storeMemories } from '../memory/store/write';
import { type SessionWork, summariseSession } from '../memory/summaries/session-summary';
import type { Env } from '../platform/env';
import type { Jobs } from '../platform/jobs';
import { logFailure } from '../platform/log';
import type { Reach } from '../platform/postgres';
import { projectObject } from '../project/object';
import { spaceObject } from '../space/object';
import { type Answering, Answers } from './answers';
import { grownBy } from './stint';
import { type CapturedBy, TurnLog } from './turn-log';

/** A model that has failed this often, over about half an hour, leaves the stand-in until the session grows. */
const MOST_MODEL_FAILURES = 12;

export type LifecycleJobs = { deliver: null; summarise: string; idle: null };

export interface Recording {
  source?: CapturedBy;
  event?: SessionEvent;
  answer?: Answering;
}

/** A session from its first turn to its summary. */
export class Lifecycle {
  readonly #storage: DurableObjectStorage;
  readonly #env: Env;
  readonly #jobs: Pick<Jobs<LifecycleJobs>, 'schedule'>;
  readonly #log: TurnLog;
  readonly #answers: Answers;
  // A Durable Object lets other calls in whenever one waits on the network.
  readonly #recording = inTurn();
  readonly #delivering = inTurn();
  readonly #summarising = inTurn();
  #stored = 0;

  constructor(storage: DurableObjectStorage, env: Env, jobs: Pick<Jobs<LifecycleJobs>, 'schedule'>) {
    this.#storage = storage;
    this.#env = env;
    this.#jobs = jobs;
    this.#log = new TurnLog(storage.sql);
    this.#answers = new Answers(storage.kv);
  }

  /** Once this returns the turns are safe, and the alarm does the rest. */
  record(
    identity: InSession,
    turns: Turn[],
    { source = 'proxy', event = 'stop', answer }: Recording,
  ): Promise<void> {
    return this.#recording(async () => {
      const { space, person, user, session, project } = identity;
      const keyed = await withKeys(turns);
      const passages: NewMemory[] = [];
      let added = 0;
      const said = keyed.filter(({ text }) => text);
      const answerIds: string[] = [];
      for (const [place, turn] of said.entries()) {
        const { storedAs, isNew } = this.#log.admit(project, turn.key, await contentKey(turn), source);
        added += Number(isNew);
        // A turn that the session knows is sent on all the same: the store decides, and may have been restored.
        const pieces = await passagesOf(identity, { ...turn, key: storedAs });
        passages.push(...pieces);
        if (isNew && place >= said.length - (answer?.count ?? 0))
          answerIds.push(...pieces.map(({ id }) => id));
      }
      const last = answer?.count ? said.at(-1) : undefined;
      if (answer) this.#answers.note(project, answer, last && { key: last.key, ids: answerIds });
      const before = this.#log.stint(project);
      if (before || keyed.length > 0) this.#log.putStint(grownBy(before, identity, keyed, added));
      this.#log.enqueue(project, passages);
      this.#storage.kv.put('owner', { space, person, user, session });
      this.#storage.kv.put('heardAt', Date.now());
      await this.#jobs.schedule('deliver', null);
      await this.#jobs.schedule('idle', null, Date.now() + idleMs(this.#env));
      if (event === 'compact') await this.#jobs.schedule('summarise', project);
      if (event === 'end') await this.#end();
      // A forgetting finds waiting turns through the project's list, so the session is on it before they are acknowledged.
      if (!this.#storage.kv.get(`announced ${project}`))
        await this.#announce().catch((error) => logFailure('session.announce', error));
    });
  }

  /** How many passages have been new to Postgres since the object woke. */
  get stored(): number {
    return this.#stored;
  }

  /** Moves waiting passages to Postgres. */
  deliver(): Promise<void> {
    return this.#delivering(async () => {
      await this.#announce();
      for (let row = this.#log.oldestWaiting(); row; row = this.#log.oldestWaiting()) {
        const stored = await this.#store(row.project, row.passages);
        this.#stored += stored;
        this.#log.delivered(row.id);
      }
      for (const { project } of this.#log.stints()) await this.#setBacklogged(project, false);
      // A choice waits for its passages. Those that have just come have scheduled another delivery.
      for (
        let choice = this.#answers.waiting;
        choice && !this.#log.oldestWaiting();
        choice = this.#answers.waiting
      ) {
        await chooseAnswer(this.#reachIn(choice.project), choice.chosen, choice.rivals);
        this.#answers.delivered();
      }
    });
  }

  /** When the model fails, extraction stands in for it, and the error is thrown so that the alarm tries again. */
  summarise(named: string, failures = 0): Promise<void> {
    return this.#summarising(async () => {
      await this.deliver();
      // The project may have been renamed or merged since the job was planned.
      const project = this.#log.stint(named) ? named : await this.#findSuccessor(named);
      const part = this.#log.stint(project) ?? this.#storage.kv.get<SessionWork>(`work ${project}`);
      if (!part) return;
      const scope = this.#reachIn(project);
      try {
        await summariseSession(scope, { ...part, onSpend: (spend) => recordSummarySpend(scope, spend) });
      } catch (error) {
        await summariseSession(scope, { ...part, isStandIn: true });
        if (failures < MOST_MODEL_FAILURES) throw error;
        logFailure('session.summariser', error);
      }
    });
  }

  /** Has a summary that was removed written again. `work` serves for a session that was imported, and never ran here. */
  async summariseAgain(
    { space, person, user, session, project }: InSession,
    work: SessionWork,
  ): Promise<void> {
    this.#storage.kv.put('owner', { space, person, user, session });
    if (!this.#log.stint(project)) this.#storage.kv.put(`work ${project}`, work);
    await this.#jobs.schedule('summarise', project);
  }

  /** Ends the session if it has been idle for long enough. Otherwise returns when it will have been. */
  async endIfIdle(): Promise<number | undefined> {
    const due = (this.#storage.kv.get<number>('heardAt') ?? 0) + idleMs(this.#env);
    if (due > Date.now()) return due;
    await this.#endParts();
    return undefined;
  }

  /** Waits for a delivery that is under way, which would otherwise store its rows after the project has gone. */
  dropProject(project: string): Promise<void> {
    return this.#delivering(async () => {
      this.#log.dropProject(project);
      for (const key of ['announced', 'backlogged', 'work']) this.#storage.kv.delete(`${key} ${project}`);
    });
  }

  /** Waits for a summary or a delivery that is under way, which would be left behind in `from`. */
  moveProject(from: string, into: string): Promise<void> {
    return this.#summarising(() =>
      this.#delivering(async () => {
        this.#log.moveProject(from, into);
        this.#storage.kv.delete(`announced ${from}`);
        await this.#announce();
        if (this.#storage.kv.delete(`backlogged ${from}`)) await this.#setBacklogged(into, true);
      }),
    );
  }

  async #findSuccessor(project: string): Promise<string> {
    return (await spaceObject(this.#env, this.#owner().space).namesOf(project)).project;
  }

  async #end(): Promise<void> {
    await this.#endParts();
    const owner = this.#owner();
    await spaceObject(this.#env, owner.space).changeSession(holderOf(owner), owner.session, {
      hasEnded: true,
    });
  }

  async #endParts(): Promise<void> {
    for (const part of this.#log.stints()) {
      this.#log.putStint({ ...part, endedAt: part.endedAt ?? part.activeAt });
      await this.#jobs.schedule('summarise', part.project);
    }
  }

  /** Keeps the projects' lists of sessions current. */
  async #announce(): Promise<void> {
    const { kv } = this.#storage;
    for (const { project, files: _, ...entry } of this.#log.stints()) {
      const { space } = this.#owner();
      const announced = kv.get<string>(`announced ${project}`);
      if (announced === JSON.stringify(entry)) continue;
      await spaceObject(this.#env, space).addProject(project);
      await projectObject(this.#env, space, project).putSession(holderOf(this.#owner()), entry);
      kv.put(`announced ${project}`, JSON.stringify(entry));
    }
  }

  async #store(project: string, passages: NewMemory[]): Promise<number> {
    const reach = this.#reachIn(project);
    try {
      return await storeMemories(reach, await withoutForgottenActs(reach, passages));
    } catch (error) {
      await this.#setBacklogged(project, true);
      throw error;
    }
  }

  /** Tells the project where turns wait, so that a forgetting can reach them. */
  async #setBacklogged(project: string, isBacklogged: boolean): Promise<void> {
    const { kv } = this.#storage;
    if ((kv.get(`backlogged ${project}`) ?? false) === isBacklogged) return;
    const owner = this.#owner();
    await projectObject(this.#env, owner.space, project).setBacklogged(
      { person: holderOf(owner), id: owner.session },
      isBacklogged,
    );
    kv.put(`backlogged ${project}`, isBacklogged);
  }

  #owner(): Pick<InSession, 'space' | 'person' | 'user' | 'session'> {
    return this.#storage.kv.get('owner') as InSession;
  }

  #reachIn(project: string): InSession<Reach> {
    const part = this.#log.stint(project);
    return { ...this.#owner(), env: this.#env, project, cwd: part?.cwd ?? undefined };
  }
}
