import { readdirSync, readFileSync } from 'node:fs';
import { readTranscript } from '../../worker/core/transcripts';
import type { Inputs } from '../benchmark';

export function linesOf(file: string | URL): string[] {
  return readFileSync(file, 'utf8').trim().split('\n');
}

async function readSpoken({ data }: Inputs): Promise<string[]> {
  const names = readdirSync(data('transcripts'), { recursive: true, encoding: 'utf8' }).sort();
  const prompts = new Set<string>();
  for (const name of names.filter((each) => each.endsWith('.jsonl') && !/\bagent-/.test(each))) {
    const { turns } = await readTranscript(readFileSync(data('transcripts', name), 'utf8'), {});
    for (const { role, text } of turns) if (role === 'user' && text) prompts.add(text);
  }
  return [...prompts];
}

/** Prompts that are about none of the measured repos, by kind. All but the transcripts' are model-written. */
export async function readUnrelatedPrompts(inputs: Inputs): Promise<Record<string, string[]>> {
  return {
    'Replies such as "go ahead"': linesOf(new URL('chatter.txt', import.meta.url)),
    'Other topics': linesOf(new URL('../memory/unrelated-prompts.txt', import.meta.url)),
    "Other projects' transcripts": await readSpoken(inputs),
  };
}
