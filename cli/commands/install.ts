import { homedir } from 'node:os';
import { sep } from 'node:path';
import { Argument, type Command, Option } from 'commander';
import { homePath } from '../home/home';
import { HOSTS } from '../hosts/agents';
import { errorsIn, type FileChange, type HostChange, hasChanged } from '../hosts/changes';
import type { InstallOptions } from '../hosts/install';
import type { UninstallOptions } from '../hosts/uninstall';
import { paint } from '../system/terminal/colour';
import { FAILURE } from '../system/terminal/failure';
import { runnable } from '../system/terminal/hints';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';
import { describeStop, stopEverything } from './stop';

const DRY_RUN = 'Dry run: no file was changed.';

function describeFile(
  { file, parts, outcome }: FileChange,
  verbs: Partial<Record<FileChange['outcome'], string>>,
): string {
  const shown = file.startsWith(homedir() + sep) ? `~${file.slice(homedir().length)}` : file;
  const verb = paint(outcome === 'failed' ? 'red' : 'green', (verbs[outcome] ?? outcome).padEnd(12));
  return `  ${verb} ${shown}${parts.length > 0 ? paint('dim', ` (${parts.join(', ')})`) : ''}`;
}

function describeChanges(
  changes: HostChange[],
  verbs: Partial<Record<FileChange['outcome'], string>>,
): string[] {
  return changes.flatMap(({ title, root, files, next }) => [
    paint('bold', root ? `${title}, in ${root}` : title),
    ...files.map((file) => describeFile(file, verbs)),
    ...next.map((step) => `  ${paint('yellow', 'to do'.padEnd(12))} ${step}`),
  ]);
}

function reportErrors(changes: HostChange[]): void {
  for (const error of new Set(errorsIn(changes))) {
    console.error(`sheaf: ${error}`);
    process.exitCode = FAILURE;
  }
}

async function runInstall(names: string[], flags: InstallOptions & CommonFlags): Promise<void> {
  const { installIn } = await import('../hosts/install');
  const { settingsToRemember } = await import('../hosts/remembered');
  const hosts = await installIn(names, flags);
  const settings = Object.keys(settingsToRemember());
  const lines = describeChanges(
    hosts,
    flags.dryRun ? { created: 'would create', updated: 'would update' } : {},
  );
  if (flags.dryRun) {
    lines.push('', DRY_RUN);
  } else if (hosts.some(hasChanged)) {
    const kept =
      settings.length > 0 ? [`Agents will start Sheaf with this shell's ${settings.join(', ')}.`] : [];
    lines.push('', ...kept, runnable('Check it with `sheaf doctor`. Undo it with `sheaf uninstall`.'));
  }
  print(flags, { dryRun: flags.dryRun ?? false, hosts }, lines.join('\n'));
  reportErrors(hosts);
}

async function purge(): Promise<string> {
  const { purgeHome } = await import('../local/purge');
  const others = purgeHome();
  const kept = others.length > 0 ? ` Kept what is not Sheaf's: ${others.join(', ')}.` : '';
  return `Deleted Sheaf's data in ${homePath()}.${kept}`;
}

async function runUninstall(
  names: string[],
  flags: UninstallOptions & CommonFlags & { purge?: boolean },
  command: Command,
): Promise<void> {
  if (flags.purge && (names.length > 0 || flags.scope)) {
    command.error('--purge deletes the data that every agent uses. Give it with no host and no --scope.');
  }
  const { uninstallFrom } = await import('../hosts/uninstall');
  const hosts = await uninstallFrom(names, flags);
  const lines = describeChanges(hosts, { updated: flags.dryRun ? 'would clean' : 'removed from' });
  if (hosts.length === 0) lines.push('No agent has an entry for Sheaf.');
  const stopped = flags.dryRun ? undefined : await stopEverything();
  if (stopped) {
    const kept = runnable(`Your data stays in ${homePath()}. \`sheaf uninstall --purge\` deletes it.`);
    lines.push('', describeStop(stopped), flags.purge ? await purge() : kept);
  } else {
    lines.push(
      '',
      `Would stop the server${flags.purge ? `, and delete the data in ${homePath()}` : ''}.`,
      DRY_RUN,
    );
  }
  const purged = Boolean(stopped && flags.purge);
  print(flags, { dryRun: flags.dryRun ?? false, hosts, stopped, purged }, lines.join('\n'));
  reportErrors(hosts);
}

function hostsArgument(otherwise: string): Argument {
  return new Argument('[hosts...]', `which agents; ${otherwise}`).choices(HOSTS.map(({ name }) => name));
}

function scopeOption(description: string): Option {
  return new Option('--scope <scope>', description).choices(['user', 'project']);
}

export const install: CommandDefinition = (program) => {
  const transports = 'how agents reach Sheaf: by default stdio, and http when SHEAF_URL is set';
  addCommand(program, 'install', 'set up your coding agents to use Sheaf')
    .addArgument(hostsArgument('by default those on this machine'))
    .addOption(scopeOption("write the user's settings, or this project's").default('user'))
    .addOption(new Option('--transport <transport>', transports).choices(['stdio', 'http']))
    .option('--no-hooks', 'leave out the hooks that brief and capture sessions')
    .addOption(new Option('--recall', 'also bring up memories and code on each prompt'))
    .option('--proxy', 'also send model calls through Sheaf; needs an API key')
    .option('--dry-run', 'show what would change')
    .action(runInstall);

  addCommand(program, 'uninstall', "remove Sheaf's entries from your agents, and stop the server")
    .addArgument(hostsArgument('by default all'))
    .addOption(scopeOption("only from the user's settings, or this project's"))
    .option('--purge', "also delete Sheaf's data on this machine, memory included")
    .option('--dry-run', 'show what would change')
    .action(runUninstall);
};
