import { DurableObject } from 'cloudflare:workers';
import type { InSession } from '../core/identity';
import type { Turn } from '../core/transcripts/format';
import type { Env } from '../platform/env';
import { JOBS_SCHEMA, Jobs } from '../platform/jobs';
import { logFailure } from '../platform/log';
import { migrateObject } from '../platform/object-schema';
import { Lifecycle, type LifecycleJobs, type Recording } from './lifecycle';
import { TURN_LOG_SCHEMA } from './turn-log';

const SCHEMA = [[JOBS_SCHEMA, TURN_LOG_SCHEMA].join(';')];

const SUMMARY_PATIENCE_MS = 5000;

/** One run of an agent or chat: its turns on their way to Postgres, and its summary. */
export class Session extends DurableObject<Env> {
  readonly #jobs: Jobs<LifecycleJobs> = new Jobs<LifecycleJobs>(this.ctx.storage, {
    deliver: () => this.#lifecycle.deliver(),
    summarise: (project, failures) => this.#lifecycle.summarise(project, failures),
    idle: () => this.#lifecycle.endIfIdle(),
  });
  readonly #lifecycle = new Lifecycle(this.ctx.storage, this.env, this.#jobs);

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    migrateObject(state.storage, SCHEMA);
  }

  /** Takes turns for good. The alarm stores and summarises them, so this never waits on Postgres. */
  record(identity: InSession, turns: Turn[], recording: Recording = {}): Promise<void> {
    return this.#lifecycle.record(identity, turns, recording);
  }

  /**
   * Like `record`, and also waits until the turns can be recalled and any summary is written. Returns how many
   * passages were new, or null if that is left to the alarm.
   */
  async recordAndWait(identity: InSession, turns: Turn[], recording: Recording): Promise<number | null> {
    // The alarm may get to the passages first, so they are counted whoever stores them.
    const before = this.#lifecycle.stored;
    await this.#lifecycle.record(identity, turns, recording);
    let stored: number | null = null;
    try {
      await this.#lifecycle.deliver();
      stored = this.#lifecycle.stored - before;
      if (recording.event !== 'stop') await this.#lifecycle.summarise(identity.project);
    } catch (error) {
      logFailure('session.capture', error);
    }
    return stored;
  }

  /** Stores the turns that wait, or throws. */
  deliver(): Promise<void> {
    return this.#lifecycle.deliver();
  }

  /** Waits a moment for the new summary. The alarm finishes what takes longer. */
  async summariseAgain(identity: InSession, branch: string | null, files: string[]): Promise<void> {
    await this.#lifecycle.summariseAgain(identity, { branch, files });
    const written = this.#lifecycle
      .summarise(identity.project)
      .catch((error) => logFailure('session.summariser', error));
    await Promise.race([written, scheduler.wait(SUMMARY_PATIENCE_MS)]);
  }

  dropProject(project: string): Promise<void> {
    return this.#lifecycle.dropProject(project);
  }

  moveProject(from: string, into: string): Promise<void> {
    return this.#lifecycle.moveProject(from, into);
  }

  override alarm(): Promise<void> {
    return this.#jobs.runDue();
  }
}
