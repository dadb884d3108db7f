import { DurableObject } from 'cloudflare:workers';
import { messageOf } from '../core/errors';
import type { Identity } from '../core/identity';
import { MODEL_DOWNLOADING } from '../core/memory';
import { ModelError } from '../models/call';
import type { Env } from '../platform/env';
import { Jobs, jobsSchemaWith } from '../platform/jobs';
import { eraseObject, migrateObject } from '../platform/object-schema';
import { tieUntied } from './ties/late';
import { fillVectors } from './vectors/fill';

const SCHEMA = [jobsSchemaWith('backfill')];

const MODEL_POLL_MS = 1000;
const FIRST_RETRY_MS = 5000;
const LONGEST_RETRY_MS = 6 * 3600_000;

/** The texts that the model failed on, and why. */
interface Waiting {
  serials: string[];
  message: string;
}

/**
 * Gives a project's memories what they lack: vectors, when they are new or the model has changed, and ties, when
 * they were saved before the project had any code.
 */
export class Backfill extends DurableObject<Env> {
  readonly #jobs = new Jobs<{ backfill: null; retry: null; tie: Identity }>(this.ctx.storage, {
    backfill: () => this.#fill(),
    retry: () => this.#retry(),
    tie: (identity) => tieUntied({ ...identity, env: this.env }),
  });

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    migrateObject(state.storage, SCHEMA);
  }

  /** `now` cuts short the pause after a failure. */
  wake(space: string, project: string, now = false): Promise<void> {
    const { kv } = this.ctx.storage;
    if (!kv.get('project')) kv.put('project', { space, project });
    if (!now) return this.#jobs.keepScheduled('backfill', null);
    kv.delete('failure');
    return this.#retry();
  }

  tieSoon(identity: Identity): Promise<void> {
    return this.#jobs.schedule('tie', identity);
  }

  /** Why the last try to make vectors failed, if it did. */
  failure(): string | undefined {
    return this.ctx.storage.kv.get<{ message: string }>('failure')?.message;
  }

  waiting(): Waiting | undefined {
    return this.ctx.storage.kv.get<Waiting>('waiting');
  }

  erase(): Promise<void> {
    return eraseObject(this.ctx.storage, SCHEMA);
  }

  override alarm(): Promise<void> {
    return this.#jobs.runDue();
  }

  #retry(): Promise<void> {
    this.ctx.storage.kv.delete('waiting');
    return this.#jobs.schedule('backfill', null);
  }

  /** Each pause before the texts that wait are tried again is as long as they have waited. */
  async #planRetry(): Promise<void> {
    const { kv } = this.ctx.storage;
    const since = kv.get<number>('waitingSince');
    if (!this.waiting()) {
      if (since) kv.delete('waitingSince');
      return;
    }
    if (!since) kv.put('waitingSince', Date.now());
    const pause = Math.min(Math.max(Date.now() - (since ?? Date.now()), FIRST_RETRY_MS), LONGEST_RETRY_MS);
    await this.#jobs.schedule('retry', null, Date.now() + pause);
  }

  /** Returns when to go on, if vectors are still lacking. */
  async #fill(): Promise<number | undefined> {
    const { kv } = this.ctx.storage;
    const names = kv.get<{ space: string; project: string }>('project');
    if (!names) return undefined;
    try {
      const serials = this.waiting()?.serials ?? [];
      const add = (serial: string, { message }: ModelError): void => {
        serials.push(serial);
        kv.put('waiting', { serials, message });
      };
      const pauseMs = await fillVectors({ env: this.env, ...names, person: '' }, { serials, add });
      kv.delete('failure');
      if (pauseMs === undefined) await this.#planRetry();
      return pauseMs === undefined ? undefined : Date.now() + pauseMs;
    } catch (error) {
      if (error instanceof ModelError && error.status === MODEL_DOWNLOADING) {
        kv.delete('failure');
        return Date.now() + MODEL_POLL_MS;
      }
      kv.put('failure', { message: messageOf(error) });
      throw error;
    }
  }
}
