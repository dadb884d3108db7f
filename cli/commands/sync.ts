import { InvalidArgumentError } from 'commander';
import { counted } from '../../worker/core/counts';
import { SheafError } from '../../worker/core/errors';
import { openAndFlush } from '../capture/flush';
import { readHead } from '../checkout/git';
import { syncCommits } from '../checkout/past/commits';
import { findExtent } from '../checkout/past/log';
import type { StoredReport } from '../checkout/stored';
import { DEBOUNCE_MS, Syncer, type SyncReport } from '../checkout/sync';
import { hasTeammates } from '../client/commits';
import { mayIndex } from '../home/places';
import { usesRemote } from '../servers';
import { reportStartup } from '../servers/spawn';
import { FAILURE } from '../system/terminal/failure';
import { withProgress } from '../system/terminal/progress';
import type { Workspace } from '../workspace';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';

const LONGEST_DEBOUNCE_MS = 3_600_000;
const MOST_NAMED = 10;

interface Flags extends CommonFlags {
  watch?: boolean;
  allowEdit?: boolean;
  rebuild?: boolean;
  history?: boolean;
  debounce: number;
}

/** Syncs once, with progress if stderr is a terminal. */
export function syncShowingProgress(syncer: Syncer, rebuild = false): Promise<SyncReport> {
  return withProgress((show) =>
    syncer.sync({ rebuild, onProgress: (done, total) => show(`Parsing ${done}/${total}`) }),
  );
}

/** A long list, as from a first sync, is only counted. */
function named(verb: string, paths: string[]): string[] {
  return paths.length > MOST_NAMED ? [] : paths.map((path) => `  ${verb} ${path}`);
}

function describeStored({ branches, uploaded, refusal }: StoredReport): string {
  if (refusal) return `Source was not stored. ${refusal}`;
  if (branches.length === 0)
    return 'No source was stored: this checkout has no pushed branch that is newer than the stored one.';
  const places = branches.map(({ name, commit }) => `${name} at ${commit.slice(0, 8)}`);
  return `Stored the source of ${places.join(' and ')}: ${counted(uploaded, 'new text')}.`;
}

export function describeSync({
  project,
  files,
  changed,
  removed,
  skipped,
  parsed,
  stored,
}: SyncReport): string {
  if (files + removed.length + skipped.length === 0) {
    return 'There are no files to index in this folder. Add some, or name the folder that holds your code: sheaf up DIR';
  }
  return [
    `Synced ${counted(files, 'file')} to ${project}: ${changed.length} changed, ${parsed} parsed, ${removed.length} removed, ${skipped.length} skipped.`,
    ...(changed.length < files ? named('changed', changed) : []),
    ...named('removed', removed),
    ...skipped.map(({ path, reason }) => `  skipped ${path}: ${reason}`),
    ...(stored ? [describeStored(stored)] : []),
  ].join('\n');
}

function milliseconds(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= LONGEST_DEBOUNCE_MS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number of milliseconds, up to ${LONGEST_DEBOUNCE_MS}.`);
}

async function holdLink({ checkout }: Workspace, syncer: Syncer, flags: Flags): Promise<void> {
  const { CheckoutLink } = await import('../link');
  let isFirst = !flags.rebuild;
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit());
  await new CheckoutLink(checkout, syncer, {
    debounceMs: flags.debounce,
    allowEdit: Boolean(flags.allowEdit),
    isRemote: usesRemote(checkout),
    onSync(report) {
      if (isFirst || report.changed.length + report.removed.length > 0) {
        print(flags, report, describeSync(report));
      }
      isFirst = false;
    },
    onError: (message) => console.error(`sheaf: ${message}`),
    onEnd() {
      console.error(`Stopped watching ${checkout.root}`);
      process.exit();
    },
  }).open();
  console.error(`Watching ${checkout.root}`);
  await reportStartup({ ready: true });
}

async function storeHistory({ checkout, project }: Workspace): Promise<void> {
  const { commit } = await readHead(checkout);
  if (!commit) return;
  const isTeam = usesRemote(checkout) || (await hasTeammates(project));
  await syncCommits(checkout, project, await findExtent(checkout.root, commit, isTeam));
}

export const sync: CommandDefinition = (program) => {
  addCommand(program, 'sync [dir]', "upload a folder's facts, and report changed, removed and skipped files")
    .option('--rebuild', 'read, parse and upload every file again')
    .option('--history', 'store its git history too before returning; a link does so in the background')
    .option('--watch', 'keep it synced, and serve its source over the link')
    .option('--allow-edit', 'with --watch, let the edit tool write to this checkout')
    .option(
      '--debounce <ms>',
      'with --watch, how long to wait after a write; a query never waits',
      milliseconds,
      DEBOUNCE_MS,
    )
    .action(async (folder: string | undefined, flags: Flags) => {
      const workspace = await openAndFlush(folder ?? '.', flags.project);
      const { root } = workspace.checkout;
      if (!mayIndex(root, folder)) {
        throw new SheafError(
          'invalid',
          `${root} holds more than a project, so it is not indexed. Name the folder to index: \`sheaf sync DIR\`.`,
        );
      }
      const syncer = new Syncer(workspace.checkout, workspace.project);
      if (!flags.watch || flags.rebuild) {
        const report = await syncShowingProgress(syncer, flags.rebuild);
        print(flags, report, describeSync(report));
        if (report.stored?.refusal) process.exitCode = FAILURE;
      }
      if (flags.history) await storeHistory(workspace);
      if (flags.watch) await holdLink(workspace, syncer, flags);
    });
};
