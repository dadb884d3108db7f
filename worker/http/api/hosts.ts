import * as z from 'zod';
import { checkNeed } from '../../access/permissions';
import { resolveScope } from '../../access/scope';
import { findPromptCode, packPromptCode } from '../../context/prompt-code';
import { messageOf, SheafError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { PROMPT_RECALL_TOKENS, type PromptRecall } from '../../core/sessions';
import { Credits } from '../../ledger/credits';
import { memoryOf } from '../../memory';
import { summarise } from '../../memory/summaries/summarise';
import { logFailure } from '../../platform/log';
import { noteHookInsertion } from '../../service/insertions';
import { spaceObject } from '../../space/object';
import { placeRequest } from '../request';
import { defineRoute, type Route } from './route';

/** A person waits for the hook before the model starts. */
const EMBEDDING_MS = 1000;
const CODE_MS = 2200;
const SUMMARY_MS = 20_000;

/** What hooks and `doctor` ask for. */
export const hostRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/projects/:project/recall',
    summary: `What other sessions left that clearly bears on a prompt, in at most ${PROMPT_RECALL_TOKENS} tokens.`,
    needs: 'read',
    body: z.object({
      prompt: z.string().min(1).max(LIMITS.queryCharacters),
      seen: z.array(z.string()).max(LIMITS.seenMemories).default([]).describe('Ids from earlier answers'),
      code: z
        .object({
          task: z.string().min(1).max(LIMITS.taskCharacters).describe('The whole prompt'),
          shown: z
            .array(z.string())
            .max(LIMITS.seenMemories)
            .default([])
            .describe('Keys from earlier answers'),
          waitMs: z.int().min(0).max(60_000).default(CODE_MS).describe('After this, memory is given alone'),
        })
        .optional()
        .describe('Also give the source that the prompt is clearly about'),
    }),
    async handle(context, { prompt, seen, code: wanted }): Promise<PromptRecall> {
      const scope = await placeRequest(context);
      const finding =
        wanted &&
        Promise.race([
          findPromptCode(scope, wanted.task, wanted.shown).catch(
            (error) => void logFailure('hook.code', error),
          ),
          scheduler.wait(wanted.waitMs),
        ]);
      const credits = new Credits(scope);
      const { text, memories } = await memoryOf(scope, (recalled) => credits.recalled(recalled)).recall({
        query: prompt,
        budget: PROMPT_RECALL_TOKENS,
        seen,
        strict: true,
        exceptSession: scope.session,
        embeddingMs: EMBEDDING_MS,
      });
      if (text) credits.settle(text, false);
      const recalled = { text, memories: memories.map(({ id }) => id) };
      await noteHookInsertion(scope, 'memory', recalled);
      const found = await finding;
      const code = found ? packPromptCode(found, [...seen, ...recalled.memories]) : undefined;
      // Nobody asked for it, so it is a cost, and stands for no file that would have been read.
      if (code) new Credits(scope).settle(code.text, true);
      return { ...recalled, code };
    },
  }),
  defineRoute({
    method: 'PUT',
    path: '/sessions/:session/privacy',
    summary: "Have the proxy pass one of the caller's sessions through, storing and adding nothing.",
    checksProjects: true,
    body: z.object({ isPrivate: z.boolean() }),
    async handle({ env, req, var: { caller } }, { isPrivate }) {
      const { session = '' } = await resolveScope(env, caller, { session: req.param('session') });
      await spaceObject(env, caller.space).changeSession(caller.person, session, { isPrivate });
      return { isPrivate };
    },
  }),
  defineRoute({
    method: 'PUT',
    path: '/off-folders',
    summary: "Replace a machine's list of folders from which the proxy passes the caller's requests through.",
    checksProjects: true,
    body: z.object({
      machine: z.string().min(1).max(LIMITS.nameCharacters),
      keys: z.array(z.string().length(32)).max(LIMITS.offFolders).describe("A hash of each folder's path"),
      forEveryone: z.boolean().default(false).describe('Only the owner may set this'),
    }),
    async handle({ env, var: { caller } }, { machine, keys, forEveryone }) {
      if (forEveryone) checkNeed(caller, 'owner');
      await spaceObject(env, caller.space).setOffFolders(forEveryone ? '' : caller.person, machine, keys);
      return { folders: keys.length };
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/summariser/check',
    summary: 'Name the summary model, after having it summarise one made-up line.',
    returns: z.object({ model: z.string().nullable() }),
    async handle(context) {
      const scope = await placeRequest(context);
      const turns = [{ role: 'user' as const, text: 'We decided to check that summaries work.' }];
      try {
        const { spend } = await summarise(scope, turns, '', 100, { timeoutMs: SUMMARY_MS, tries: 1 });
        return { model: spend[0]?.model ?? null };
      } catch (error) {
        throw new SheafError('unavailable', messageOf(error));
      }
    },
  }),
];
