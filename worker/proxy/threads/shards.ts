import { holderOf, type Identity } from '../../core/identity';
import type { PinRow } from '../../core/transfer';
import type { Env } from '../../platform/env';
import { hashOf } from '../request/conversation';
import { threadsObject } from './object';
import type { Sighting } from './recognition';
import type { Scrubbing } from './scrub';
import type { Thread, Threads } from './threads';

/**
 * A space's people and end users are spread over a fixed number of objects, so that deleting a project can visit them all
 * without a list. The number is a storage format.
 */
const SHARDS = 16;

function shardOf(holder: string): number {
  return Number.parseInt(hashOf(holder).slice(0, 8), 16) % SHARDS;
}

export function threadsOf(
  env: Env,
  identity: Pick<Identity, 'space' | 'person' | 'user'>,
): DurableObjectStub<Threads> {
  return threadsObject(env, identity.space, shardOf(holderOf(identity)));
}

function shardsOf(env: Env, space: string): DurableObjectStub<Threads>[] {
  return Array.from({ length: SHARDS }, (_, shard) => threadsObject(env, space, shard));
}

/** The thread of a request. An end user's may have begun before they were told apart from their app's person. */
export async function findThread(env: Env, identity: Identity, sighting: Sighting): Promise<Thread> {
  const own = threadsOf(env, identity);
  const thread = await own.find(sighting);
  if (!identity.user || thread.last || (sighting.earlier.length === 0 && !sighting.continues)) return thread;
  const { space, person } = identity;
  const step = await threadsOf(env, { space, person }).findUnclaimed({ ...sighting, person });
  return step ? own.adopt(sighting, step) : thread;
}

/** Deletes all that the proxy keeps for a project: insertions, summaries of folds and pins. */
export async function forgetThreads(env: Env, space: string, project: string): Promise<void> {
  await Promise.all(shardsOf(env, space).map((threads) => threads.deleteProject(project)));
}

/** Takes forgotten words out of everybody's threads. */
export async function scrubThreads(
  env: Env,
  space: string,
  project: string,
  scrubbing: Scrubbing,
): Promise<void> {
  await Promise.all(shardsOf(env, space).map((threads) => threads.scrub(project, scrubbing)));
}

/** Files all that the proxy keeps for one project under another, so that its threads keep their prefixes. */
export async function moveThreads(env: Env, space: string, from: string, into: string): Promise<void> {
  const shards = shardsOf(env, space);
  await Promise.all(shards.map((threads) => threads.moveProject(from, into)));
}

/** The same page of each shard's pins. */
export async function readPins(
  env: Env,
  space: string,
  project: string,
  offset: number,
  limit: number,
): Promise<PinRow[]> {
  const shards = shardsOf(env, space);
  return (await Promise.all(shards.map((threads) => threads.pinPage(project, offset, limit)))).flat();
}

export async function restorePins(env: Env, space: string, project: string, pins: PinRow[]): Promise<void> {
  for (const shard of new Set(pins.map(({ person }) => shardOf(person)))) {
    const own = pins.filter(({ person }) => shardOf(person) === shard);
    await threadsObject(env, space, shard).restorePins(project, own);
  }
}
