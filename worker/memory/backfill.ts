import { DurableObject } from 'cloudflare:workers';
import { messageOf } from '../core/errors';
import { MODEL_DOWNLOADING } from '../core/memory';
import { ModelError } from '../models/call';
import type { Env } from '../platform/env';
import { logFailure } from '../platform/log';
import { fillVectors } from './vectors/fill';

const FIRST_RETRY_MS = 2000;
const MODEL_POLL_MS = 1000;
const LAST_RETRY_MS = 5 * 60_000;

interface Failure {
  message: string;
  count: number;
}

/** Gives a project's memories the vectors that they lack: new ones, and all after a change of model. */
export class Backfill extends DurableObject<Env> {
  /** `now` cuts short the pause after a failure. */
  async wake(space: string, project: string, now = false): Promise<void> {
    const { storage } = this.ctx;
    if (!storage.kv.get('project')) storage.kv.put('project', { space, project });
    if (now) storage.kv.delete('failure');
    if (now || (await storage.getAlarm()) === null) await storage.setAlarm(Date.now());
  }

  /** Why the last try failed, if it did. */
  failure(): string | undefined {
    return this.ctx.storage.kv.get<Failure>('failure')?.message;
  }

  async erase(): Promise<void> {
    await this.ctx.storage.deleteAlarm();
    await this.ctx.storage.deleteAll();
  }

  override async alarm(): Promise<void> {
    const { storage } = this.ctx;
    const names = storage.kv.get<{ space: string; project: string }>('project');
    if (!names) return;
    try {
      const pauseMs = await fillVectors({ env: this.env, ...names, person: '' });
      storage.kv.delete('failure');
      if (pauseMs !== undefined) await storage.setAlarm(Date.now() + pauseMs);
    } catch (error) {
      if (error instanceof ModelError && error.status === MODEL_DOWNLOADING) {
        storage.kv.delete('failure');
        return storage.setAlarm(Date.now() + MODEL_POLL_MS);
      }
      // The platform gives up after six retries, and a provider may be away for longer.
      logFailure('memory.backfill', error);
      const count = storage.kv.get<Failure>('failure')?.count ?? 0;
      storage.kv.put('failure', { message: messageOf(error), count: count + 1 });
      await storage.setAlarm(Date.now() + Math.min(FIRST_RETRY_MS * 2 ** count, LAST_RETRY_MS));
    }
  }
}
