import * as z from 'zod';
import type { Caller } from '../access/caller';
import { checkNeed, needOfTool } from '../access/permissions';
import { type Hints, resolveSessionScope } from '../access/scope';
import { codebaseOf, isPartialNotice } from '../codebase/ask';
import { contextOf } from '../context';
import { countTokens, withinBudget } from '../core/budget';
import { asSheafError, SheafError, validate } from '../core/errors';
import { LIMITS } from '../core/limits';
import { Directory } from '../core/names';
import { Credits } from '../ledger/credits';
import { gatherStats } from '../ledger/stats';
import { memoryOf } from '../memory';
import type { Env } from '../platform/env';
import { controlsOf } from '../session/controls';
import { TOOLS } from '../tools';
import type { ToolContext } from '../tools/context';
import type { Tool, ToolReply } from '../tools/tool';

// The first count builds the vocabulary. That fits an isolate's start-up, but not a request's 10 ms on the free plan.
countTokens('Sheaf');

/** Every tool takes these without listing them. Hooks fill them in, so they cost the model nothing. */
const Unlisted = z.object({
  cwd: Directory.optional(),
  session: z.string().optional(),
  branch: z.string().optional(),
});

function budgetIn({ budget }: Record<string, unknown>): number {
  return typeof budget === 'number' ? budget : LIMITS.budgetTokens;
}

/** A refusal is a reply too, and may quote a long input or list many candidates. */
function refuseWithin(budget: number, error: unknown): never {
  const known = asSheafError(error);
  throw known ? new SheafError(known.code, withinBudget(known.message, budget)) : error;
}

/** The notices and the answer, together within the call's budget. */
function textOf(tool: Tool, input: Record<string, unknown>, data: unknown, notices: string[]): string {
  const budget = budgetIn(input);
  const preface = notices.map((notice) => `${notice}\n`).join('');
  const answer = tool.render(data, { ...input, budget: budget - countTokens(preface) });
  return withinBudget(preface + answer, budget);
}

/** The one path of a tool call, from MCP and from the API. */
export async function callTool(
  env: Env,
  caller: Caller,
  hints: Hints,
  name: string,
  args: unknown,
): Promise<ToolReply> {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  if (!tool) {
    throw new SheafError(
      'not_found',
      `There is no such tool. Use one of: ${TOOLS.map((known) => known.name).join(', ')}.`,
    );
  }
  checkNeed(caller, needOfTool(tool));
  const input = validate(tool.input, args, `arguments for ${name}`);
  const scope = await resolveSessionScope(env, caller, {
    ...hints,
    ...validate(Unlisted, args, `arguments for ${name}`),
  });
  const notices = new Set<string>(
    scope.isSwitched && name !== 'switch_project' ? [`(Project: ${scope.project})`] : [],
  );
  const credits = new Credits(scope);
  const codebase = codebaseOf(
    scope,
    notices,
    tool.isListing?.(input) ? undefined : (files) => credits.files(files),
  );
  const memory = memoryOf(scope, (recalled) => credits.recalled(recalled));
  const context: ToolContext = {
    scope,
    codebase,
    memory,
    task: contextOf({ reach: scope, codebase, memory, notices }),
    session: controlsOf(scope, credits),
    notices,
    stats: (extent) => gatherStats(scope, extent),
  };
  const data = await tool.run(input, context).catch((error) => refuseWithin(budgetIn(input), error));
  const text = textOf(tool, input, data, [...notices]);
  credits.settle(text, tool.readsCode && tool.readOnly);
  return { project: scope.project, text, data, partial: [...notices].some(isPartialNotice) || undefined };
}
