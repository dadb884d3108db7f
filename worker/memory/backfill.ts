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

/**
 * Gives a project's memories what they lack: vectors, when they are new or the model has changed, and ties, when
 * they were saved before the project had any code.
 */
export class Backfill extends DurableObject<Env> {
  readonly #jobs = new Jobs<{ backfill: null; tie: Identity }>(this.ctx.storage, {
    backfill: () => this.#fill(),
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
    return this.#jobs.schedule('backfill', null);
  }

  tieSoon(identity: Identity): Promise<void> {
    return this.#jobs.schedule('tie', identity);
  }

  /** Why the last try to make vectors failed, if it did. */
  failure(): string | undefined {
    return this.ctx.storage.kv.get<{ message: string }>('failure')?.message;
  }

  erase(): Promise<void> {
    return eraseObject(this.ctx.storage, SCHEMA);
  }

  override alarm(): Promise<void> {
    return this.#jobs.runDue();
  }

  /** Returns when to go on, if vectors are still lacking. */
  async #fill(): Promise<number | undefined> {
    const { kv } = this.ctx.storage;
    const names = kv.get<{ space: string; project: string }>('project');
    if (!names) return undefined;
    try {
      const pauseMs = await fillVectors({ env: this.env, ...names, person: '' });
      kv.delete('failure');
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
