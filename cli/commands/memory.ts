import { type Command, Option } from 'commander';
import type { Forgetting, Memory } from '../../worker/core/memory';
import { openAndFlush } from '../capture/flush';
import { fetchMemoryHistory, forgetMemories, listMemories } from '../client/memory';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';
import { describeForgotten, describeHistory, lineOf } from './memory-text';

async function list(
  query: string | undefined,
  { json, project: chosen, ...filter }: CommonFlags,
): Promise<void> {
  const { project } = await openAndFlush('.', chosen);
  const memories = await listMemories(project, { ...filter, ...(query && { query }) });
  print({ json }, { memories }, memories.map(lineOf).join('\n') || 'No memories.');
}

async function show(ids: string[], flags: CommonFlags): Promise<void> {
  const { project } = await openAndFlush('.', flags.project);
  for (const id of ids) {
    const history = await fetchMemoryHistory(project, id);
    print(flags, history, describeHistory(history));
  }
}

async function forget(ids: string[], flags: CommonFlags & Forgetting, command: Command): Promise<void> {
  const { session, match, dryRun } = flags;
  if (ids.length === 0 && !session && !match) {
    command.error('sheaf: Say what to forget: ids, --session or --match.');
  }
  const { project } = await openAndFlush('.', flags.project);
  const which = { ids: ids.length > 0 ? ids : undefined, session, match, dryRun };
  const forgotten = await forgetMemories(project, which);
  print(flags, forgotten, describeForgotten(forgotten));
}

const KINDS: Memory['kind'][] = ['note', 'passage', 'summary', 'document', 'commit'];

export const memory: CommandDefinition = (program) => {
  const group = program.command('memory').description('list, show and forget memories');
  addCommand(group, 'list [query]', 'list memories, the newest first, or the best for a query')
    .addOption(new Option('--kind <kind>', 'only this kind').choices(KINDS))
    .option('--session <id>', 'only those of this session')
    .option('--pinned', 'only pinned notes')
    .option('--history', 'superseded memories too')
    .option('--limit <count>', 'list at most this many (default: 50)')
    .option('--offset <count>', 'skip this many')
    .action(list);
  addCommand(group, 'show <ids...>', 'show memories in full, with their history and source').action(show);
  addCommand(group, 'forget [ids...]', 'remove memories for good, with what was derived from them')
    .option('--session <id>', 'all of one of your sessions')
    .option('--match <text>', 'those that hold this text, in any case')
    .option('--dry-run', 'only list what would go')
    .action(forget);
};
