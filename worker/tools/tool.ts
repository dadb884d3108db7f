import * as z from 'zod';
import { LIMITS } from '../core/limits';
import type { ToolContext } from './context';

/** One definition gives the MCP tool, the HTTP route and the command. */
export interface Tool<Input extends z.ZodObject = z.ZodObject, Result = unknown> {
  name: string;
  description: string;
  input: Input;
  readOnly: boolean;
  /** The permission that a token needs. By default `read` if the tool is `readOnly`, and `write` if not. */
  needs?: 'read' | 'write';
  /** The command's name, and the inputs that it takes as words. The other inputs become flags. */
  command?: {
    name: string;
    words: string[];
    /** The inputs that may name a file. The command takes those from the current folder too. */
    paths?: string[];
    /** Gives the command `--fail-on`, which makes it exit with 1 at a level or above. The worst is first. */
    gate?: { levels: string[]; description: string; levelOf(result: NoInfer<Result>): string };
  };
  /** When MCP clients are told of the tool. Without this, always. */
  listed?: 'never' | 'when editing';
  /** Whether the command should sync the folder first. */
  readsCode: boolean;
  /** Whether the reply only lists files. The ledger then doesn't count those files as reading saved. */
  isListing?(input: z.output<Input>): boolean;
  /** Reaches the Worker only through `context`, because the CLI imports these files too. */
  run(input: z.output<Input>, context: ToolContext): Promise<Result>;
  render(result: Result, input: z.output<Input>): string;
}

export interface ToolReply {
  project: string;
  /** What a model reads. */
  text: string;
  /** The same answer for programs. */
  data: unknown;
  /** Set when a query stopped at its deadline, so that what the answer lacks may still exist. */
  partial?: true;
}

export function defineTool<Input extends z.ZodObject, Result, Name extends string>(
  tool: Tool<Input, Result> & { name: Name },
): Tool<Input, Result> & { name: Name } {
  return tool;
}

export const Query = z.string().trim().min(1).max(LIMITS.queryCharacters);

export function budgetOf(tokens: number): z.ZodDefault<z.ZodInt> {
  return z.int().min(50).max(LIMITS.budgetTokens).default(tokens).meta({ title: 'Most tokens in the reply' });
}

/** Apply it with `globFilter`. */
export const Glob = z
  .string()
  .max(LIMITS.globCharacters)
  .optional()
  .meta({ title: 'Only files that match these patterns, such as "src/** !*.test.ts"' });
