import { parseArgs } from 'node:util';
import { parseJson, SheafError } from '../../../worker/core/errors';
import { formatBytes, LIMITS } from '../../../worker/core/limits';
import { stringOf } from '../../../worker/core/transcripts/format';
import { realPath } from '../../system/paths';
import { decode } from '../../system/text';
import { isRecord } from '../files/settings';

// Checked by hand: loading zod would cost more than the rest of the hook before a tool call.

interface HookFlags {
  host?: string;
  home?: string;
  project?: string;
  link: boolean;
  verbose: boolean;
}

export interface HookCall extends HookFlags {
  event: string;
  /** As it is on disk, which is how the server knows a checkout. */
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

/** An unknown flag is passed over, since another version of Sheaf may have written the command. */
export function flagsOf(args: string[]): HookFlags {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({ args, strict: false, options: { host: text, home: text, project: text } });
  return {
    host: stringOf(values.host),
    home: stringOf(values.home),
    project: stringOf(values.project),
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
  return decode(Buffer.concat(chunks));
}

export async function readCall(flags: HookFlags): Promise<HookCall> {
  const input = parseJson((await readInput()) || 'null', "hook's input");
  const event = isRecord(input) && stringOf(input.hook_event_name);
  if (!event) {
    throw new SheafError(
      'invalid',
      "The hook's input names no event. Agents call this command: see `sheaf install`.",
    );
  }
  return {
    ...flags,
    event,
    cwd: realPath(stringOf(input.cwd) ?? '.'),
    session: stringOf(input.session_id),
    transcript: stringOf(input.transcript_path),
    source: stringOf(input.source),
    prompt: stringOf(input.prompt),
    toolName: stringOf(input.tool_name),
    toolInput: isRecord(input.tool_input) ? input.tool_input : {},
  };
}
