import { SheafError } from '../core/errors';
import type { BackupRemoval } from '../core/export-format';
import { type HeldWords, type HolderFilter, holderOf, partsOfHolder } from '../core/identity';
import type { Forgetting, Forgotten } from '../core/memory';
import type { MemoryRecord } from '../core/transfer';
import { findChunkIds, removeDocument } from '../memory/documents/documents';
import { checkForgetting, chooseBuried, chooseForgotten, type Trace } from '../memory/forgetting/choice';
import { type Erasure, erase, previewErasure } from '../memory/forgetting/erase';
import { reportForgetting } from '../memory/forgetting/report';
import type { Reach } from '../platform/postgres';
import { projectObject } from '../project/object';
import type { Whose } from '../project/session-index';
import type { Scrubbing } from '../proxy/threads/scrub';
import { scrubThreads } from '../proxy/threads/shards';
import { sessionObject } from '../session/object';
import { dropFromBackups } from './backups';

/** For each of three steps. A request on Cloudflare's free plan may make 1,000 calls to objects. */
const SESSIONS_PER_STEP = 300;

/** Whose sessions and threads a request reaches. */
function holdersOf(reach: Reach, { everyone, author, user }: Forgetting): HolderFilter {
  if (!everyone && !author && !user) return { person: reach.person, user: reach.user ?? '' };
  return { person: reach.isAdmin ? author : reach.person, user };
}

/** Whether all that its holders ever said goes. */
function isWholesale({ ids, session, match }: Forgetting): boolean {
  return !ids && !session && !match;
}

/** Turns that still wait in a Session object go to Postgres first, or they would arrive after the forgetting. */
async function deliverWaiting(reach: Reach, which: Forgetting): Promise<void> {
  const { env, space, project } = reach;
  const holders = reach.isAdmin ? {} : holdersOf(reach, which);
  const waiting = await projectObject(env, space, project).undelivered(
    holders,
    which.session,
    SESSIONS_PER_STEP,
  );
  await Promise.all(waiting.map(({ person, id }) => sessionObject(env, space, person, id).deliver()));
  // Each of those has now left the backlog, so asking again gets further.
  if (waiting.length < SESSIONS_PER_STEP) return;
  throw new SheafError(
    'unavailable',
    `Nothing was forgotten yet, because many sessions were still on their way to the database. ${SESSIONS_PER_STEP} of them have now arrived. Ask again.`,
  );
}

function whoseOf({ author, endUser, session }: Trace): Whose {
  return { person: holderOf({ person: author, user: endUser }), id: session ?? '' };
}

/** The documents that some of `traces` are chunks of. */
function documentsOf(traces: Trace[]): { name: string; author: string; endUser: Trace['endUser'] }[] {
  const chunks = traces.flatMap(({ document, author, endUser }) =>
    document ? { name: document, author, endUser } : [],
  );
  return [...new Map(chunks.map((chunk) => [JSON.stringify(chunk), chunk])).values()];
}

function backedUpOf(traces: Trace[], words?: HeldWords): BackupRemoval['forgotten'] {
  return { words, memories: traces.map(({ id }) => id), documents: documentsOf(traces) };
}

function scrubbingOf(traces: Trace[], words?: HeldWords): Scrubbing {
  const passages = traces.filter(({ kind }) => kind === 'passage');
  return {
    memories: traces.map(({ id }) => id),
    documents: documentsOf(traces).map(({ name, author, endUser }) => ({
      name,
      holder: endUser ? holderOf({ person: author, user: endUser }) : undefined,
    })),
    sessions: [...new Map(passages.map(whoseOf).map((whose) => [JSON.stringify(whose), whose])).values()],
    words,
  };
}

/**
 * Removes memories from every store, and by `remove` from Postgres. The proxy's copies go first, so that a failure
 * can be mended by asking again.
 */
async function eraseEverywhere(
  reach: Reach,
  foreseen: Erasure,
  remove: () => Promise<Erasure>,
  words?: HeldWords,
): Promise<Erasure> {
  const { env, space, project } = reach;
  await scrubThreads(env, space, project, scrubbingOf(foreseen.traces, words));
  const erasure = await remove();
  // Again, for a turn that recalled them meanwhile.
  if (erasure.traces.length > 0) await scrubThreads(env, space, project, scrubbingOf(erasure.traces, words));
  await dropFromBackups(reach, backedUpOf(erasure.traces, words));
  return erasure;
}

/** Has the summaries that went with some of their passages written again without them. */
async function summariseAgain({ env, space, project }: Reach, { traces }: Erasure): Promise<void> {
  const summaries = traces.filter(({ kind, session }) => kind === 'summary' && session);
  await Promise.all(
    summaries.slice(0, SESSIONS_PER_STEP).map((summary) => {
      const { person: holder, id: session } = whoseOf(summary);
      const identity = { space, project, session, ...partsOfHolder(holder) };
      return sessionObject(env, space, holder, session).summariseAgain(
        identity,
        summary.branch,
        summary.files,
      );
    }),
  );
}

/** Removes for good what meets every given condition, from the store, the queues, the proxy and the backups. */
export async function forget(reach: Reach, which: Forgetting): Promise<Forgotten> {
  checkForgetting(reach, which);
  await deliverWaiting(reach, which);
  const ids = await chooseForgotten(reach, which);
  const foreseen = await previewErasure(reach, ids);
  const report = await reportForgetting(reach, which, foreseen);
  if (which.dryRun) return report;
  const holders = holdersOf(reach, which);
  const words = which.ids || which.session ? undefined : { ...holders, text: which.match ?? '' };
  const erasure = await eraseEverywhere(reach, foreseen, () => erase(reach, ids), words);
  if (isWholesale(which))
    await projectObject(reach.env, reach.space, reach.project).removeSessionsOf(holders);
  else await summariseAgain(reach, erasure);
  return report;
}

/** Forgets what an export says was forgotten, as after a restore of an older one. */
export async function forgetAsIn(reach: Reach, records: MemoryRecord[]): Promise<void> {
  const tombstones = records.filter((record) => record.type === 'tombstone');
  const ids = tombstones.length > 0 ? await chooseBuried(reach, tombstones) : [];
  if (ids.length > 0) await eraseEverywhere(reach, await previewErasure(reach, ids), () => erase(reach, ids));
}

/** Takes what a merge has dropped out of both projects' threads, and out of the backups. */
export async function forgetCopies(reach: Reach, into: string, traces: Trace[]): Promise<void> {
  for (const project of [reach.project, into])
    await scrubThreads(reach.env, reach.space, project, scrubbingOf(traces));
  await dropFromBackups({ ...reach, project: into }, backedUpOf(traces));
}

/** Removes a document from the store, the proxy and the backups. It leaves no tombstone, so an export can bring it back. */
export async function withdrawDocument(reach: Reach, name: string): Promise<void> {
  const foreseen = await previewErasure(reach, await findChunkIds(reach, name));
  await eraseEverywhere(reach, foreseen, async () => {
    await removeDocument(reach, name);
    return foreseen;
  });
}
