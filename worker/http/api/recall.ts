import * as z from 'zod';
import { LIMITS } from '../../core/limits';
import { type Briefing, PROMPT_RECALL_TOKENS } from '../../core/sessions';
import { Credits } from '../../ledger/credits';
import { memoryOf } from '../../memory';
import { scopeOf } from '../request';
import { defineRoute, type Route } from './route';

/** A person waits for the hook before the model starts. */
const EMBEDDING_MS = 1000;

export const recallRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/projects/:project/recall',
    summary: `What other sessions left that clearly bears on a prompt, in at most ${PROMPT_RECALL_TOKENS} tokens.`,
    needs: 'read',
    body: z.object({
      prompt: z.string().min(1).max(LIMITS.queryCharacters),
      seen: z.array(z.string()).max(LIMITS.seenMemories).default([]).describe('Ids from earlier answers'),
    }),
    async handle(context, { prompt, seen }): Promise<Briefing> {
      const scope = await scopeOf(context);
      const credits = new Credits(scope);
      const { text, memories } = await memoryOf(scope, credits).recall({
        query: prompt,
        budget: PROMPT_RECALL_TOKENS,
        seen,
        strict: true,
        exceptSession: scope.session,
        embeddingMs: EMBEDDING_MS,
      });
      if (text) credits.settle(text, false);
      return { text, memories: memories.map(({ id }) => id) };
    },
  }),
];
