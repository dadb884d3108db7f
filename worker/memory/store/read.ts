import { SheafError } from '../../core/errors';
import { type Memory, type MemoryKind, shortId } from '../../core/memory';
import { END_USER, inProject, type Reach } from '../../platform/postgres';
import { CLOSING_NOTES } from '../summaries/layout';

/** A timestamp column as `Date.toISOString` writes it. */
export function isoOf(column: string): string {
  return `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
}

/** The columns that make a `Memory`. */
export const MEMORY = `
  id, kind, text, author, nullif(end_user, '') AS "endUser", speaker, nullif(session, '') AS session,
  document, position, branch, changes,
  ${isoOf('said_at')} AS "saidAt", pinned, superseded_by AS "supersededBy", sources, files, ties, details`;

/** The memories with these ids, short or whole, superseded ones too. Unknown ids are left out. */
export function memoriesById(reach: Reach, ids: string[]): Promise<Memory[]> {
  return inProject<Memory>(reach, [
    `SELECT ${MEMORY} FROM memories WHERE space = $1 AND project = $2 AND id = ANY ($4)
     UNION ALL
     SELECT ${MEMORY} FROM memories WHERE space = $1 AND project = $2 AND short_id = ANY ($4)`,
    ids,
  ]);
}

/** The memory that each id names, in order. Throws for an id that names none, or several. */
export async function resolveIds(reach: Reach, ids: string[]): Promise<Memory[]> {
  if (ids.length === 0) return [];
  const found = await memoriesById(
    reach,
    ids.filter((id) => /^[0-9a-f]+$/.test(id)),
  );
  const resolved = new Map<string, Memory>();
  for (const id of ids) {
    const named = found.filter((memory) => memory.id === id || shortId(memory.id) === id);
    const [first] = named;
    if (!first) {
      throw new SheafError(
        'not_found',
        `Project ${reach.project} has no memory ${id}. Use an id from get_project_context or \`sheaf memory list\`.`,
      );
    }
    const wholeIds = new Set(named.map((memory) => memory.id));
    if (wholeIds.size > 1) {
      throw new SheafError(
        'conflict',
        `Several memories have the id ${id}. Use one of: ${[...wholeIds].join(', ')}.`,
      );
    }
    resolved.set(first.id, first);
  }
  return [...resolved.values()];
}

export async function findForgotten(reach: Reach, ids: string[]): Promise<Set<string>> {
  const found = await inProject<{ id: string }>(reach, [
    'SELECT id FROM tombstones WHERE space = $1 AND project = $2 AND id = ANY ($4)',
    ids,
  ]);
  return new Set(found.map(({ id }) => id));
}

export async function isAnyForgotten(reach: Reach, ids: string[]): Promise<boolean> {
  return (await findForgotten(reach, ids)).size > 0;
}

/** The caller's current passages in a session, in order, from the one after position `after`. */
export function sessionPassages(
  reach: Reach,
  session: string,
  { after = 0, limit = 2000 }: { after?: number; limit?: number } = {},
): Promise<Memory[]> {
  return inProject<Memory>(reach, [
    `SELECT ${MEMORY}
     FROM memories
     WHERE space = $1 AND project = $2 AND kind = 'passage' AND session = $4 AND author = $3
       AND end_user = ${END_USER} AND position > $5 AND superseded_by IS NULL
     ORDER BY position
     LIMIT $6`,
    session,
    after,
    limit,
  ]);
}

/** The caller's current summary of each of these sessions. One that was mended has an id of its own. */
export async function currentSummaries(reach: Reach, sessions: string[]): Promise<Memory[]> {
  if (sessions.length === 0) return [];
  return inProject<Memory>(reach, [
    `SELECT ${MEMORY}
     FROM memories
     WHERE serial IN (
       SELECT DISTINCT ON (session) serial
       FROM memories
       WHERE space = $1 AND project = $2 AND kind <> 'passage' AND kind = 'summary' AND session = ANY ($4)
         AND author = $3 AND end_user = ${END_USER} AND superseded_by IS NULL
       ORDER BY session, said_at DESC, serial DESC
     )`,
    sessions,
  ]);
}

/** The first thing that was asked in each of the caller's sessions, of those that are still stored. */
export async function firstPrompts(reach: Reach, sessions: string[]): Promise<Map<string, string>> {
  const rows = await inProject<{ id: string; text: string }>(reach, [
    `SELECT asked.id, first.text
     FROM unnest($4::text[]) AS asked (id), LATERAL (
       SELECT text
       FROM memories
       WHERE space = $1 AND project = $2 AND kind = 'passage' AND session = asked.id AND author = $3
         AND end_user = ${END_USER} AND superseded_by IS NULL AND coalesce(details ->> 'role', speaker) = 'user'
       ORDER BY position
       LIMIT 1
     ) AS first`,
    sessions,
  ]);
  return new Map(rows.map(({ id, text }) => [id, text]));
}

export interface MemoryFilter {
  kind?: MemoryKind;
  session?: string;
  author?: string;
  pinned?: boolean;
  /** Only the commands that were run. */
  commands?: boolean;
  /** A file that it changed. */
  file?: string;
  ids?: string[];
  /** Includes superseded memories. */
  history?: boolean;
  limit?: number;
  offset?: number;
}

/** Memories, the newest first. Commits are listed only when their kind is asked for. */
export function listMemories(reach: Reach, filter: MemoryFilter = {}): Promise<Memory[]> {
  const {
    kind,
    session,
    author,
    pinned,
    commands = false,
    file,
    ids,
    history = false,
    limit = 50,
    offset = 0,
  } = filter;
  return inProject<Memory>(reach, [
    `SELECT ${MEMORY}
     FROM memories
     WHERE space = $1 AND project = $2
       AND (kind = $4 OR ($4::text IS NULL AND kind <> 'commit'))
       AND ($5::text IS NULL OR session = $5)
       AND ($6::text IS NULL OR author = $6)
       AND ($7::boolean IS NULL OR (pinned = $7 AND (kind <> 'passage' OR NOT $7)))
       AND ($8 OR superseded_by IS NULL)
       AND (NOT $11 OR details ->> 'act' = 'command')
       AND ($12::text IS NULL OR $12 = ANY (files))
       AND ($13::text[] IS NULL OR id = ANY ($13))
     ORDER BY said_at DESC, serial DESC
     LIMIT $9 OFFSET $10`,
    kind ?? null,
    session ?? null,
    author ?? null,
    pinned ?? null,
    history,
    limit,
    offset,
    commands,
    file ?? null,
    ids ?? null,
  ]);
}

/** The latest summary or closing notes that the caller may read. */
export async function latestHandover(reach: Reach): Promise<Memory | undefined> {
  const [latest] = await inProject<Memory>(reach, [
    `SELECT ${MEMORY}
     FROM memories
     WHERE space = $1 AND project = $2 AND superseded_by IS NULL
       AND (kind = 'summary' OR (kind = 'passage' AND speaker = $4))
     ORDER BY said_at DESC, kind = 'summary' DESC, position
     LIMIT 1`,
    CLOSING_NOTES,
  ]);
  return latest;
}

/** The tokens of all that was said in each of these sessions, as far as the caller may read it. */
export async function sessionTokens(reach: Reach, sessions: string[]): Promise<Record<string, number>> {
  if (sessions.length === 0) return {};
  const rows = await inProject<{ session: string; tokens: number }>(reach, [
    `SELECT session, sum(tokens)::integer AS tokens
     FROM memories
     WHERE space = $1 AND project = $2 AND kind = 'passage' AND session = ANY ($4)
     GROUP BY session`,
    sessions,
  ]);
  return Object.fromEntries(rows.map(({ session, tokens }) => [session, tokens]));
}

/** The two turns on either side of each passage among `memories`, in order and without those given. */
export async function passagesAround(reach: Reach, memories: Memory[]): Promise<Memory[]> {
  const passages = memories.filter(({ kind }) => kind === 'passage');
  if (passages.length === 0) return [];
  return inProject<Memory>(reach, [
    `SELECT ${MEMORY}
     FROM memories
     WHERE id <> ALL ($4) AND serial IN (
       SELECT near.serial
       FROM memories AS hit JOIN memories AS near USING (space, project, session, author, end_user)
       WHERE space = $1 AND project = $2 AND hit.id = ANY ($4) AND near.kind = 'passage'
         AND near.position BETWEEN hit.position - 2 AND hit.position + 2
     )
     ORDER BY session, position`,
    passages.map(({ id }) => id),
  ]);
}
