import { messageOf } from '../../core/errors';
import type { LocalModelState, MemoryStatus } from '../../core/memory';
import { callModel } from '../../models/call';
import { embedderOf } from '../../models/embedder';
import { embeddingModel } from '../../models/settings';
import type { Reach } from '../../platform/postgres';
import { backfillObject } from '../object';
import { countVectors, embedLater } from './vectors';

const POLL_MS = 250;
/** Each poll is up to five subrequests, and the free plan allows a request 50. */
const POLLS_PER_REQUEST = 8;

type Health = Pick<MemoryStatus, 'search' | 'reason' | 'download' | 'stalled'>;

const stalled = (reason: string): Health => ({ search: 'keyword', reason, stalled: true });

function awaitingModel({ failure, download }: LocalModelState): Health {
  if (failure) return stalled(failure);
  const reason = `The embedding model is ${download ? 'being downloaded' : 'downloaded on first use'}.`;
  return { search: 'keyword', reason, download, stalled: false };
}

async function checkHealth({ env, space, project }: Reach, pending: number): Promise<Health> {
  try {
    const setting = embedderOf(env)?.setting;
    if (!setting) return { search: 'keyword', reason: 'No embedding model is set.', stalled: false };
    if (setting.api === 'local') {
      const state = (await callModel(env, setting, '/state', { model: setting.model })) as LocalModelState;
      if (!state.ready) return awaitingModel(state);
    }
  } catch (error) {
    return stalled(messageOf(error));
  }
  if (pending === 0) return { search: 'hybrid', stalled: false };
  const backfill = backfillObject(env, space, project);
  const failure = await backfill.failure();
  if (failure) return stalled(failure);
  const waiting = await backfill.waiting();
  return { search: 'hybrid', reason: waiting?.message, stalled: pending <= (waiting?.serials.length ?? 0) };
}

export async function memoryStatus(reach: Reach): Promise<MemoryStatus> {
  const model = embeddingModel(reach.env) ?? null;
  const counts = await countVectors(reach, model ?? '');
  if (counts.pending > 0) await embedLater(reach);
  return { ...counts, model, ...(await checkHealth(reach, counts.pending)) };
}

/** The status once all is embedded, once that has stalled, or after a few seconds. */
export async function waitUntilEmbedded(reach: Reach): Promise<MemoryStatus> {
  const { env, space, project } = reach;
  let status = await memoryStatus(reach);
  if (status.pending > 0 && status.stalled) {
    await backfillObject(env, space, project).wake(space, project, true);
    status = { ...status, stalled: false };
  }
  for (let poll = 0; poll < POLLS_PER_REQUEST && status.pending > 0 && !status.stalled; poll += 1) {
    await scheduler.wait(POLL_MS);
    status = await memoryStatus(reach);
  }
  return status;
}
