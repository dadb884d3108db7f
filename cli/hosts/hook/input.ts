import { parseArgs } from 'node:util';
import { parseJson, SheafError } from '../../../worker/core/errors';
import { formatBytes, LIMITS } from '../../../worker/core/limits';
import { isRecord } from '../files/settings';

// Checked by hand: loading zod would cost more than the rest of the hook before a tool call.

export interface HookFlags {
  host?: string;
  home?: string;
  project?: string;
  link: boolean;
  verbose: boolean;
}

export interface HookCall extends HookFlags {
  event: string;
  cwd: string;
  session?: string;
  transcript?: string;
  /** Why a session starts: startup, resume, compact, fork or clear. */
  source?: string;
  prompt?: string;
  toolName?: string;
  toolInput: Record<string, unknown>;
}

/** What a hook tells its host, beside the event's name. */
export type HookAnswer = Record<string, unknown> | undefined;

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** An unknown flag is passed over, since another version of Sheaf may have written the command. */
export function flagsOf(args: string[]): HookFlags {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({ args, strict: false, options: { host: text, home: text, project: text } });
  return {
    host: textOf(values.host),
    home: textOf(values.home),
    project: textOf(values.project),
    link: values.link === true,
    verbose: values.verbose === true,
  };
}

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin.isTTY ? [] : process.stdin) {
    size += chunk.length;
    if (size > LIMITS.uploadBytes) {
      throw new SheafError(
        'too_large',
        `The hook's input is over ${formatBytes(LIMITS.uploadBytes)}. It was skipped.`,
      );
    }
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

export async function readCall(flags: HookFlags): Promise<HookCall> {
  const input = parseJson((await readInput()) || 'null', "hook's input");
  const event = isRecord(input) && textOf(input.hook_event_name);
  if (!event) {
    throw new SheafError(
      'invalid',
      "The hook's input names no event. Agents call this command: see `sheaf install`.",
    );
  }
  return {
    ...flags,
    event,
    cwd: textOf(input.cwd) ?? process.cwd(),
    session: textOf(input.session_id),
    transcript: textOf(input.transcript_path),
    source: textOf(input.source),
    prompt: textOf(input.prompt),
    toolName: textOf(input.tool_name),
    toolInput: isRecord(input.tool_input) ? input.tool_input : {},
  };
}
