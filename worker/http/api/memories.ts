import * as z from 'zod';
import type { Scope } from '../../access/scope';
import { validate } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { Forgetting, type Memory, MemoryKind, type ShownMemory, shortId } from '../../core/memory';
import { SessionId } from '../../core/names';
import { readHistory } from '../../memory/history';
import { countMemories, findMemories } from '../../memory/listing';
import { widenForReading } from '../../memory/reading';
import { restore } from '../../memory/replacing';
import { checkDrift } from '../../memory/ties/drift';
import { memoryStatus, waitUntilEmbedded } from '../../memory/vectors/status';
import { forget } from '../../service/forgetting';
import { placeRequest } from '../request';
import { defineRoute, type Route } from './route';

const Listing = z.object({
  query: z
    .string()
    .trim()
    .max(LIMITS.queryCharacters)
    .optional()
    .describe('Search by words or by id, and list the best first'),
  close: z.stringbool().optional().describe('With `query`, leave out weak matches'),
  kind: MemoryKind.optional(),
  session: SessionId.optional(),
  pinned: z.stringbool().optional(),
  changed: z.stringbool().optional().describe('Only the notes whose code has changed'),
  commands: z.stringbool().optional().describe('Only the commands that were run'),
  file: z.string().max(LIMITS.pathCharacters).optional().describe('Only what changed this file'),
  history: z.stringbool().optional().describe('List superseded memories too. Not with `query`'),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  offset: z.coerce.number().int().min(0).default(0),
});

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
      return { memories: await shown(scope, await findMemories(await widenForReading(scope), listing)) };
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
    path: '/projects/:project/memory/counts',
    summary: 'Count the memories that you can list, by kind, and the notes whose code has changed.',
    handle: async (context) => countMemories(await widenForReading(await placeRequest(context))),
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
