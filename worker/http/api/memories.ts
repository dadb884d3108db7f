import * as z from 'zod';
import type { Scope } from '../../access/scope';
import { validate } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { Forgetting, type Memory, MemoryKind, type ShownMemory, shortId } from '../../core/memory';
import { SessionId } from '../../core/names';
import { relevantCommits } from '../../memory/commits/choice';
import { readHistory } from '../../memory/history';
import { widenForReading } from '../../memory/reading';
import { restore } from '../../memory/replacing';
import { rank } from '../../memory/search/ranking';
import { relevantOf } from '../../memory/search/relevance';
import { searchWithCommits } from '../../memory/search/search';
import { listMemories } from '../../memory/store/read';
import { checkDrift } from '../../memory/ties/drift';
import { memoryStatus, waitUntilEmbedded } from '../../memory/vectors/status';
import { forget } from '../../service/forgetting';
import { placeRequest } from '../request';
import { defineRoute, type Route } from './route';

const MOST_SEARCHED = 200;

const Listing = z.object({
  query: z.string().trim().max(LIMITS.queryCharacters).optional().describe('Search, and list the best first'),
  kind: MemoryKind.optional(),
  session: SessionId.optional(),
  pinned: z.stringbool().optional(),
  history: z.stringbool().optional().describe('List superseded memories too. Not with `query`'),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  offset: z.coerce.number().int().min(0).default(0),
});

async function found(scope: Scope, listing: z.output<typeof Listing>): Promise<Memory[]> {
  const { query, kind, session, pinned, limit, offset } = listing;
  const reach = await widenForReading(scope);
  if (!query) return listMemories(reach, listing);
  const { evidence, commits = [] } = await searchWithCommits(
    reach,
    { query, notesOnly: kind === 'note' },
    MOST_SEARCHED,
  );
  return [...relevantOf(rank(evidence)), ...relevantCommits(commits)]
    .map(({ memory }) => memory)
    .filter((memory) => (kind ?? memory.kind) === memory.kind && (pinned ?? memory.pinned) === memory.pinned)
    .filter((memory) => !session || memory.session === session)
    .slice(offset, offset + limit);
}

async function shown(scope: Scope, memories: Memory[]): Promise<ShownMemory[]> {
  const remarks = await checkDrift(scope, memories);
  return memories.map((memory) => ({
    ...memory,
    shortId: shortId(memory.id),
    remark: remarks.get(memory.id),
  }));
}

export const memoriesRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/projects/:project/memories',
    summary: 'List memories, the newest first, or search them.',
    query: Listing,
    async handle(context) {
      const listing = validate(Listing, context.req.query(), 'query');
      const scope = await placeRequest(context);
      return { memories: await shown(scope, await found(scope, listing)) };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/memories/:id',
    summary: 'Show a memory with what it replaced, what replaced it, its sources and the turns around it.',
    async handle(context) {
      const scope = await placeRequest(context);
      const history = await readHistory(await widenForReading(scope), context.req.param('id') ?? '');
      return { ...history, memory: (await shown(scope, [history.memory]))[0] };
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/memories/forget',
    summary:
      'Remove for good the memories that meet every given condition, their earlier wordings and what was derived from them.',
    body: Forgetting,
    handle: async (context, forgetting) => forget(await placeRequest(context), forgetting),
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/memories/:id/restore',
    summary: 'Undo a replacement, given the id of what was replaced or of its correction.',
    handle: async (context) => restore(await placeRequest(context), context.req.param('id') ?? ''),
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/memory/status',
    summary: 'Count memories and missing vectors, and say if search is by keyword only.',
    query: z.object({ wait: z.string().optional().describe('First wait a few seconds for the vectors') }),
    async handle(context) {
      const scope = await placeRequest(context);
      return context.req.query('wait') === undefined ? memoryStatus(scope) : waitUntilEmbedded(scope);
    },
  }),
];
