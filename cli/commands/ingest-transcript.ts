import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { messageOf, parseJson, SheafError, validate } from '../../worker/core/errors';
import { type Ingested, readTranscript } from '../../worker/core/transcripts';
import type { ProjectClient } from '../client/project';
import { decodeText } from '../parse/decode';
import { openWorkspace } from '../workspace';
import { addCommand, type CommandDefinition, type CommonFlags, counted, print } from './command';

const HookInput = z.object({ transcript_path: z.string(), cwd: z.string().default('.') });

async function ingestFile(project: ProjectClient, path: string): Promise<Ingested> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new SheafError(
      'not_found',
      `Can't read ${path} (${messageOf(error)}). Give the path of a transcript.`,
    );
  });
  const { turns, badLines } = readTranscript(decodeText(bytes) ?? bytes.toString());
  return { turns: turns.length, stored: await project.ingest(turns), badLines };
}

/** A hook must never break its host, so every failure is only reported. */
async function ingestFromHook(flags: CommonFlags): Promise<void> {
  try {
    const hook = validate(HookInput, parseJson(await text(process.stdin), "hook's input"), "hook's input");
    const { checkout, project } = await openWorkspace(hook.cwd, flags.project);
    if (checkout.settings.capture) await ingestFile(project, hook.transcript_path);
  } catch (error) {
    console.error(`sheaf: ${messageOf(error)}`);
  }
}

export const ingestTranscript: CommandDefinition = (program) => {
  addCommand(
    program,
    'ingest-transcript [files...]',
    "store transcripts, or the one that a hook's JSON on stdin names",
  ).action(async (files: string[], flags: CommonFlags) => {
    if (files.length === 0) return ingestFromHook(flags);
    const { project } = await openWorkspace('.', flags.project);
    for (const file of files) {
      const result = await ingestFile(project, file);
      const summary = `${counted(result.turns, 'turn')}, ${counted(result.stored, 'new passage')}, ${counted(result.badLines, 'bad line')}`;
      print(flags, { file, ...result }, `${file}: ${summary}`);
    }
  });
};
