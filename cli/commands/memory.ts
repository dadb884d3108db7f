import { type Command, Option } from 'commander';
import { type Forgetting, MemoryKind } from '../../worker/core/memory';
import { openAndFlush } from '../capture/flush';
import { fetchMemoryHistory, forgetMemories, listMemories, restoreMemory } from '../client/memory';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';
import { describeForgotten, describeHistory, describeRestored, lineOf } from './memory-text';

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
  const { session, match, user, author, everyone, dryRun } = flags;
  if (ids.length === 0 && !session && !match && !user && !author) {
    command.error('sheaf: Say what to forget: ids, --session, --match, --user or --author.');
  }
  const { project } = await openAndFlush('.', flags.project);
  const which = { ids: ids.length > 0 ? ids : undefined, session, match, user, author, everyone, dryRun };
  const forgotten = await forgetMemories(project, which);
  print(flags, forgotten, describeForgotten(forgotten));
}

async function restore(id: string, flags: CommonFlags): Promise<void> {
  const { project } = await openAndFlush('.', flags.project);
  const restored = await restoreMemory(project, id);
  print(flags, restored, describeRestored(restored));
}

export const memory: CommandDefinition = (program) => {
  const group = program.command('memory').description('list, show, restore and forget memories');
  addCommand(group, 'list [query]', 'list memories, the newest first, or the best for a query')
    .addOption(new Option('--kind <kind>', 'only this kind').choices(MemoryKind.options))
    .option('--session <id>', 'only those of this session')
    .option('--pinned', 'only pinned notes')
    .option('--history', 'superseded memories too')
    .option('--limit <count>', 'list at most this many (default: 50)')
    .option('--offset <count>', 'skip this many')
    .action(list);
  addCommand(group, 'show <ids...>', 'show memories in full, with their history and source').action(show);
  addCommand(group, 'restore <id>', 'undo a replacement, given the id of either side').action(restore);
  addCommand(
    group,
    'forget [ids...]',
    'remove memories for good, with their earlier wordings and what was derived from them',
  )
    .option('--session <id>', 'all of one of your sessions')
    .option('--match <text>', 'those that hold this text, in any case')
    .option('--user <id>', "those of one of an app's end users")
    .option('--author <name>', 'as an admin: those of one teammate')
    .option('--everyone', "as an admin: reach everybody's words")
    .option('--dry-run', 'only list what would go')
    .action(forget);
};
