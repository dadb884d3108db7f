import { type Memory, type MemoryCounts, MemoryKind } from '../core/memory';
import { inProject, type Reach } from '../platform/postgres';
import { relevantCommits } from './commits/choice';
import { rank } from './search/ranking';
import { relevanceOf, relevantOf } from './search/relevance';
import { searchWithCommits } from './search/search';
import { listMemories, type MemoryFilter, memoriesById } from './store/read';
import { checkDrift } from './ties/drift';

// Memory as a person browses it. Recall, which packs it for a model, is in recall/.

interface Listing extends MemoryFilter {
  query?: string;
  /** With a query: only what matches well by its own words or meaning. */
  close?: boolean;
  /** Only the notes whose code has changed. */
  changed?: boolean;
  limit: number;
  offset: number;
}

const MOST_SEARCHED = 200;
/** A close match is surely about the query, and has this share of the best one's relevance. */
const CLOSE = { relevance: 1, share: 0.7 };
const MEMORY_ID = /^(\d{9}|[0-9a-f]{32})$/;

/** The ids of the notes whose code is no longer as it was, in the caller's checkout. */
async function findChanged(reach: Reach): Promise<string[]> {
  const tied = await inProject<Pick<Memory, 'id' | 'ties'>>(reach, [
    `SELECT id, ties
     FROM memories
     WHERE space = $1 AND project = $2 AND kind <> 'passage' AND kind = 'note'
       AND superseded_by IS NULL AND ties <> '[]'`,
  ]);
  return [...(await checkDrift(reach, tied)).keys()];
}

/** The memory with this id, or the memories of the session with it. */
function findById(reach: Reach, id: string): Promise<Memory[]> {
  return MEMORY_ID.test(id)
    ? memoriesById(reach, [id])
    : listMemories(reach, { session: id, limit: MOST_SEARCHED });
}

async function search(reach: Reach, query: string, { kind, close }: Listing): Promise<Memory[]> {
  const { evidence, commits = [] } = await searchWithCommits(
    reach,
    { query, notesOnly: kind === 'note' },
    MOST_SEARCHED,
  );
  const relevant = relevantOf(rank(evidence)).map(({ memory }) => memory);
  const matches = [...relevant, ...relevantCommits(commits, close).map(({ memory }) => memory)];
  if (!close) return matches;
  // A turn is also relevant when only the one beside it matches, which helps a model and puzzles a person.
  const own = new Map(evidence.map((each) => [each.memory.id, relevanceOf(each)]));
  const least = Math.max(CLOSE.relevance, ...relevant.map(({ id }) => CLOSE.share * (own.get(id) ?? 0)));
  return matches.filter((memory) => memory.kind === 'commit' || (own.get(memory.id) ?? 0) >= least);
}

/** Memories, the newest first. With a query, the one that it is the id of, or else the best first. */
export async function findMemories(reach: Reach, listing: Listing): Promise<Memory[]> {
  const { query, kind, session, pinned, commands, file, limit, offset } = listing;
  const ids = listing.changed ? await findChanged(reach) : undefined;
  if (!query) return listMemories(reach, { ...listing, ids });
  const named = /^[\w-]{8,}$/.test(query) ? await findById(reach, query) : [];
  // A session may be called by an ordinary word.
  const found = named.length > 0 && /\d/.test(query) ? named : await search(reach, query, listing);
  return found
    .filter((memory) => (kind ?? memory.kind) === memory.kind && (pinned ?? memory.pinned) === memory.pinned)
    .filter((memory) => (session ?? memory.session) === memory.session && (ids?.includes(memory.id) ?? true))
    .filter(
      ({ details, files }) => (!commands || details.act === 'command') && (!file || files.includes(file)),
    )
    .slice(offset, offset + limit);
}

/** How many current memories the caller can list. */
export async function countMemories(reach: Reach): Promise<MemoryCounts> {
  const [rows, changed] = await Promise.all([
    inProject<{ kind: MemoryKind; count: number; commands: number }>(reach, [
      `SELECT kind, count(*)::integer AS count, count(*) FILTER (WHERE details ->> 'act' = 'command')::integer AS commands
       FROM memories
       WHERE space = $1 AND project = $2 AND superseded_by IS NULL
       GROUP BY kind`,
    ]),
    findChanged(reach),
  ]);
  const rowOf = (kind: MemoryKind) => rows.find((row) => row.kind === kind);
  const kinds = Object.fromEntries(MemoryKind.options.map((kind) => [kind, rowOf(kind)?.count ?? 0]));
  return {
    kinds: kinds as MemoryCounts['kinds'],
    commands: rowOf('passage')?.commands ?? 0,
    changed: changed.length,
  };
}
