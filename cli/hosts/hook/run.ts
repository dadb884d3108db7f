import { messageOf } from '../../../worker/core/errors';
import type { SessionEvent } from '../../../worker/core/sessions';
import type { HookEvent } from '../events';
import { recallSettings } from '../remembered';
import { beforeTool } from './before-tool';
import { flagsOf, type HookAnswer, type HookCall, readCall } from './input';
import { report } from './report';

interface Handler {
  /** When to give up. Each is well inside the limit that `install` asks the host for. */
  milliseconds: number;
  run(call: HookCall): Promise<HookAnswer>;
}

const INPUT_MS = 2000;

function capturing(event: SessionEvent): Handler['run'] {
  return async ({ transcript, cwd, session, project }) => {
    const { captureFromHook } = await import('../../capture/hook');
    (await captureFromHook({ path: transcript, cwd, session, event, project })).forEach(report);
    return undefined;
  };
}

const HANDLERS: Record<HookEvent, Handler> = {
  SessionStart: {
    milliseconds: 30_000,
    run: async (call) => (await import('./session-start')).sessionStart(call),
  },
  UserPromptSubmit: { milliseconds: 3000, run: async (call) => (await import('./prompt')).onPrompt(call) },
  PreToolUse: { milliseconds: 15_000, run: beforeTool },
  Stop: { milliseconds: 8000, run: capturing('stop') },
  PreCompact: { milliseconds: 8000, run: capturing('compact') },
  SessionEnd: { milliseconds: 2000, run: capturing('end') },
};

function giveUpAfter(milliseconds: number, what: string): NodeJS.Timeout {
  return setTimeout(() => {
    report(`Gave up waiting for ${what} after ${milliseconds / 1000} s. Run \`sheaf doctor\`.`);
    process.exit(0);
  }, milliseconds);
}

/** Answers one event. Any other status than 0 would show an error in the host, and 2 would block it. */
export async function runHook(args: string[]): Promise<void> {
  const flags = flagsOf(args);
  const fail = (error: unknown): void => {
    report(messageOf(error));
    if (flags.verbose) console.error(error);
    process.exit(0);
  };
  process.on('uncaughtException', fail);
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  try {
    recallSettings(flags.home);
    const waiting = giveUpAfter(INPUT_MS, "the hook's input");
    const call = await readCall(flags);
    clearTimeout(waiting);
    const handler = Object.hasOwn(HANDLERS, call.event) ? HANDLERS[call.event as HookEvent] : undefined;
    if (!handler) return;
    giveUpAfter(handler.milliseconds, `the ${call.event} hook`);
    const answer = await handler.run(call);
    const output = answer && JSON.stringify({ hookSpecificOutput: { hookEventName: call.event, ...answer } });
    process.stdout.write(output ?? '', () => process.exit(0));
  } catch (error) {
    fail(error);
  }
}
