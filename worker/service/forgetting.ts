import { SheafError } from '../core/errors';
import { type HeldWords, type HolderFilter, holderOf, partsOfHolder } from '../core/identity';
import type { Forgetting, Forgotten } from '../core/memory';
import type { MemoryRecord } from '../core/transfer';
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

function scrubbingOf({ traces }: Erasure, words?: HeldWords): Scrubbing {
  const passages = traces.filter(({ kind }) => kind === 'passage');
  return {
    memories: traces.map(({ id }) => id),
    documents: [...new Set(traces.flatMap(({ document }) => document ?? []))],
    sessions: [...new Map(passages.map(whoseOf).map((whose) => [JSON.stringify(whose), whose])).values()],
    words,
  };
}

/** Removes memories from every store. The proxy's copies go first, so that a failure can be mended by asking again. */
async function eraseEverywhere(
  reach: Reach,
  ids: string[],
  foreseen: Erasure,
  words?: HeldWords,
): Promise<Erasure> {
  const { env, space, project } = reach;
  await scrubThreads(env, space, project, scrubbingOf(foreseen, words));
  const erasure = await erase(reach, ids);
  // Again, for a turn that recalled them meanwhile.
  if (ids.length > 0) await scrubThreads(env, space, project, scrubbingOf(erasure, words));
  await dropFromBackups(reach, {
    words,
    memories: erasure.traces.map(({ id }) => id),
    documents: erasure.traces.flatMap(({ document, author, endUser }) =>
      document ? { name: document, author, endUser } : [],
    ),
  });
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
  const erasure = await eraseEverywhere(reach, ids, foreseen, words);
  if (isWholesale(which))
    await projectObject(reach.env, reach.space, reach.project).removeSessionsOf(holders);
  else await summariseAgain(reach, erasure);
  return report;
}

/** Forgets what an export says was forgotten, as after a restore of an older one. */
export async function forgetAsIn(reach: Reach, records: MemoryRecord[]): Promise<void> {
  const tombstones = records.filter((record) => record.type === 'tombstone');
  const ids = tombstones.length > 0 ? await chooseBuried(reach, tombstones) : [];
  if (ids.length > 0) await eraseEverywhere(reach, ids, await previewErasure(reach, ids));
}
