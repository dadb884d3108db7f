import { SheafError } from '../../worker/core/errors';
import { Syncer, type SyncReport } from '../checkout/sync';
import { reportStartup } from '../local/background';
import { takeLock } from '../local/lock';
import { openWorkspace, type Workspace } from '../workspace';
import { addCommand, type CommandDefinition, type CommonFlags, counted, print } from './command';

interface Flags extends CommonFlags {
  watch?: boolean;
  allowEdit?: boolean;
  debounce: string;
}

/** Syncs once, with progress if stderr is a terminal. */
export async function syncShowingProgress(syncer: Syncer): Promise<SyncReport> {
  if (!process.stderr.isTTY) return syncer.sync();
  const show = (text: string): boolean => process.stderr.write(`\r\x1b[K${text}`);
  return syncer.sync((done, total) => show(`Parsing ${done}/${total}`)).finally(() => show(''));
}

export function describeSync({ project, files, changed, removed, skipped, parsed }: SyncReport): string {
  if (files + removed.length + skipped.length === 0) {
    return 'There are no files to index in this folder. Add some, or name the folder that holds your code: sheaf up DIR';
  }
  return [
    `Synced ${counted(files, 'file')} to ${project}: ${changed.length} changed, ${parsed} parsed, ${removed.length} removed, ${skipped.length} skipped.`,
    ...skipped.map(({ path, reason }) => `  skipped ${path}: ${reason}`),
  ].join('\n');
}

async function holdLink({ checkout, project }: Workspace, syncer: Syncer, flags: Flags): Promise<void> {
  const other = await takeLock(`link-${checkout.id}`, {
    pid: process.pid,
    root: checkout.root,
    editable: flags.allowEdit,
  });
  if (other)
    throw new SheafError(
      'conflict',
      `${checkout.root} is already linked (pid ${other.pid}). Run \`sheaf stop\` first.`,
    );
  const { CheckoutLink } = await import('../checkout/link');
  await new CheckoutLink(checkout, project, syncer, {
    debounceMs: Number(flags.debounce),
    allowEdit: Boolean(flags.allowEdit),
    onSync: (report) =>
      report.changed.length + report.removed.length > 0 && print(flags, report, describeSync(report)),
    onError: (error) => console.error(`sheaf: ${(error as Error).message}`),
  }).open();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit());
  console.error(`Watching ${checkout.root}`);
  await reportStartup({ ready: true });
}

export const sync: CommandDefinition = (program) => {
  addCommand(program, 'sync [dir]', "upload a folder's facts")
    .option('--watch', 'keep it synced, and serve its source over the link')
    .option('--allow-edit', 'with --watch, let the edit tool write to this checkout')
    .option('--debounce <ms>', 'with --watch, how long to wait after a write', '100')
    .action(async (folder: string | undefined, flags: Flags) => {
      const workspace = await openWorkspace(folder ?? '.', flags.project);
      const syncer = new Syncer(workspace.checkout, workspace.project);
      const report = await syncShowingProgress(syncer);
      print(flags, report, describeSync(report));
      if (flags.watch) await holdLink(workspace, syncer, flags);
    });
};
