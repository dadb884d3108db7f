import { SheafError } from '../../core/errors';
import { type Forgetting, type Memory, shortId } from '../../core/memory';
import { redact } from '../../core/redact';
import { inProject, type Reach } from '../../platform/postgres';
import { widenForReading } from '../reading';
import { resolveIds } from '../store/read';

/** Enough of a memory to tell whose it is and where it belongs. It holds none of its words. */
export interface Trace
  extends Pick<
    Memory,
    'id' | 'kind' | 'author' | 'endUser' | 'session' | 'document' | 'supersededBy' | 'branch' | 'files'
  > {
  /** Who wrote this wording: its author, or whoever mended the author's summary. */
  writer: string;
  /** Whether it is an earlier wording of what superseded it, and not only something that this outdated. */
  isWording: boolean;
}

export const TRACE = `
  id, kind, author, nullif(end_user, '') AS "endUser", nullif(session, '') AS session, document, branch, files,
  superseded_by AS "supersededBy", coalesce(details ->> 'mendedBy', author) AS writer,
  kind = 'note' OR (kind <> 'document' AND coalesce(changes -> -1 ->> 'action', '') = 'replaced') AS "isWording"`;

const MATCHING = `
  SELECT ${TRACE}
  FROM memories
  WHERE space = $1 AND project = $2
    AND ($4::text[] IS NULL OR id = ANY ($4))
    AND ($5::text IS NULL OR session = $5)
    AND ($6::text IS NULL OR strpos(lower(text), lower($6)) > 0)
    AND ($7::text IS NULL OR author = $7 OR details ->> 'mendedBy' = $7)
    AND ($8::text IS NULL OR (end_user <> '' AND end_user = $8))`;

const SUPERSEDED = `SELECT ${TRACE} FROM memories WHERE space = $1 AND project = $2 AND superseded_by IS NOT NULL`;

/** Refuses a request that reaches further than the caller may. */
export function checkForgetting(
  { person, user: asUser, isAdmin }: Reach,
  { everyone, author, user }: Forgetting,
): void {
  const isWithinOwn = asUser ? !author && (user ?? asUser) === asUser : (author ?? person) === person;
  if (isAdmin || (isWithinOwn && !everyone)) return;
  throw new SheafError('forbidden', "Only an admin of the space can forget other people's words. Ask one.");
}

function isReached(
  reach: Reach,
  { ids, match, everyone, author, user, session }: Forgetting,
  trace: Trace,
): boolean {
  // A commit's author here is only whoever sent it, and the history must outlast them.
  if (trace.kind === 'commit' && !ids && !match) return false;
  const isPersons = [trace.author, trace.writer].includes(reach.person);
  if (everyone || author || user) return isPersons || reach.isAdmin === true;
  if (trace.endUser || reach.user) return isPersons && trace.endUser === reach.user;
  const wasSaid = trace.kind === 'passage' || trace.kind === 'summary';
  return isPersons || (reach.isAdmin === true && !wasSaid && !session);
}

/** What the caller may read of the words that they ask to forget. Their own end user's are among it. */
export function readerOf(reach: Reach, { user }: Forgetting): Promise<Reach> {
  return widenForReading({ ...reach, user: user ?? reach.user });
}

async function resolveNamed(reach: Reach, which: Forgetting, ids: string[]): Promise<string[]> {
  const isWide = reach.isAdmin && (which.everyone || which.author || which.user);
  const memories = await resolveIds(
    isWide ? { ...reach, everyone: true } : await readerOf(reach, which),
    ids,
  );
  return memories.map(({ id }) => id);
}

/** The earlier wordings of `chosen`. Those that someone else wrote are taken only with `everyone`. */
async function findWordings(all: Reach, chosen: Trace[], everyone: boolean): Promise<Trace[]> {
  const superseded = (await inProject<Trace>(all, [SUPERSEDED])).filter(({ isWording }) => isWording);
  const replacedBy = Map.groupBy(superseded, ({ supersededBy }) => supersededBy);
  return chosen.flatMap((latest) => {
    const line = new Set(replacedBy.get(latest.id));
    for (const { id } of line) for (const earlier of replacedBy.get(id) ?? []) line.add(earlier);
    return [...line].filter(({ writer }) => everyone || writer === latest.writer);
  });
}

/** The ids of what meets every given condition and is the caller's to forget, with its earlier wordings. */
export async function chooseForgotten(reach: Reach, which: Forgetting): Promise<string[]> {
  const { ids, session, match, author, user, everyone = false } = which;
  const all = { ...reach, everyone: true };
  const matching = await inProject<Trace>(all, [
    MATCHING,
    ids ? await resolveNamed(reach, which, ids) : null,
    session === undefined ? null : redact(session),
    match?.toWellFormed() ?? null,
    author ?? null,
    user ?? null,
  ]);
  const refused = ids && matching.find((trace) => !isReached(reach, which, trace));
  if (refused) {
    const way = reach.isAdmin ? 'Add --everyone to forget it.' : 'Only they or an admin can forget it.';
    throw new SheafError('forbidden', `Memory ${shortId(refused.id)} is by ${refused.author}. ${way}`);
  }
  const chosen = matching.filter((trace) => isReached(reach, which, trace));
  if (chosen.length === 0) return [];
  return [...new Set([...chosen, ...(await findWordings(all, chosen, everyone))].map(({ id }) => id))];
}

/** The ids of the memories that an export says were forgotten, and that the importer may forget here. */
export async function chooseBuried(
  reach: Reach,
  tombstones: { id: string; forgottenAt?: string | null }[],
): Promise<string[]> {
  const rows = await inProject<{ id: string }>({ ...reach, everyone: true }, [
    `SELECT id
     FROM memories JOIN jsonb_to_recordset($4::jsonb) AS given (id text, "forgottenAt" timestamptz) USING (id)
     WHERE space = $1 AND project = $2 AND ($5 OR author = $3)
       -- A note or a document may have been saved again since, on purpose.
       AND (kind NOT IN ('note', 'document') OR said_at <= coalesce("forgottenAt", 'infinity'))`,
    JSON.stringify(tombstones),
    reach.everyone ?? false,
  ]);
  return rows.map(({ id }) => id);
}
