import { Option } from 'commander';
import { counted } from '../../worker/core/counts';
import { messageOf, parseJson, SheafError } from '../../worker/core/errors';
import type { SessionEvent } from '../../worker/core/sessions';
import { fieldsOf, stringOf } from '../../worker/core/transcripts/format';
import type { HookCapture } from '../capture/hook';
import type { Outcome } from '../capture/ingest';
import { decode } from '../system/text';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';

type Flags = CommonFlags & { wait?: boolean; end?: boolean; finish?: string };

const EVENTS = new Map<string, SessionEvent>([
  ['precompact', 'compact'],
  ['sessionend', 'end'],
]);

async function readHookInput(flags: Flags): Promise<HookCapture> {
  const { buffer } = await import('node:stream/consumers');
  const input = fieldsOf(parseJson(decode(await buffer(process.stdin)).trim(), "hook's input"));
  const path = stringOf(input.transcript_path);
  const session = stringOf(input.session_id) ?? stringOf(input.conversation_id);
  if (!path && !session) {
    throw new SheafError(
      'invalid',
      "The hook's input has no transcript_path. Give one, or name the file as an argument.",
    );
  }
  const event = flags.end ? 'end' : (EVENTS.get(String(input.hook_event_name).toLowerCase()) ?? 'stop');
  const cwd = stringOf(input.cwd) ?? stringOf(fieldsOf(input.workspace_roots)[0]) ?? '.';
  return { path, session, event, cwd, project: flags.project };
}

async function captureAndWait(hook: HookCapture): Promise<string[]> {
  const { finishCapture } = await import('../capture/hook');
  const { untilEmbedded } = await import('../client/memory');
  const { openAndFlush } = await import('../capture/flush');
  const { project } = await openAndFlush(hook.cwd, hook.project);
  const problems = await finishCapture(hook, true);
  await untilEmbedded(project);
  return problems;
}

async function captureHook(flags: Flags): Promise<string[]> {
  const { captureFromHook, finishCapture } = await import('../capture/hook');
  if (flags.finish) return finishCapture(JSON.parse(flags.finish), false);
  const hook = await readHookInput(flags);
  return flags.wait ? captureAndWait(hook) : captureFromHook(hook);
}

function describe(outcome: Exclude<Outcome, { error: string }>): string {
  if ('skipped' in outcome) return `${outcome.file}: skipped (${outcome.skipped})`;
  const { file, project, turns, stored, badLines, queued } = outcome;
  const passages = queued ? 'queued until the database is back' : counted(stored, 'new passage');
  return `${file}: ${counted(turns, 'turn')}, ${passages}, ${counted(badLines, 'bad line')} (project ${project})`;
}

async function ingestFiles(paths: string[], flags: Flags): Promise<void> {
  const { ingestAll } = await import('../capture/ingest');
  const errors: string[] = [];
  for await (const outcome of ingestAll(paths, flags)) {
    if ('error' in outcome) errors.push(outcome.error);
    else print(flags, outcome, describe(outcome));
  }
  if (errors.length > 0) throw new SheafError('invalid', errors.join('\n'));
}

export const ingestTranscript: CommandDefinition = (program) => {
  const command = addCommand(
    program,
    'ingest-transcript [files...]',
    "store transcripts or folders of them, or the one that a hook's JSON on stdin names",
  );
  command
    .option('--wait', 'return when all is embedded')
    .option('--end', 'summarise and close the sessions, even recent ones')
    .addOption(new Option('--finish <capture>').hideHelp())
    .action(async (paths: string[], flags: Flags) => {
      if (paths.length > 0) return ingestFiles(paths, flags);
      if (process.stdin.isTTY) {
        command.error("sheaf: Name a transcript or a folder, or pipe in a hook's JSON.");
      }
      // A hook must never break its host, so every failure is only reported.
      const problems = await captureHook(flags).catch((error: unknown) => [messageOf(error)]);
      for (const problem of problems) console.error(`sheaf: ${problem}`);
    });
};
