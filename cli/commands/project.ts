import { type Command, Option } from 'commander';
import { counted } from '../../worker/core/counts';
import { SheafError } from '../../worker/core/errors';
import { formatBytes, LIMITS } from '../../worker/core/limits';
import { noSuchProject } from '../../worker/core/project-names';
import { type ProjectSettings, sharedKinds } from '../../worker/core/project-settings';
import { Mode } from '../../worker/core/proxy';
import type { SourceStatus } from '../../worker/core/stored-source';
import { findCheckout } from '../checkout/checkout';
import { fetchSourceStatus } from '../client/source';
import { deleteProject, listProjects } from '../client/transfer';
import { readLogins } from '../home/logins';
import { ask } from '../system/terminal/question';
import { placeCheckout } from '../workspace';
import { addCommand, type CommandDefinition, print } from './command';
import { addProjectMoves } from './project-moves';
import { describePrices, type PriceChange, priceChanges, withPrices } from './project-prices';
import { addServerFlags, chooseServer, type ServerFlags } from './server-choice';

async function confirm(project: string, url: string): Promise<void> {
  const question = `This deletes everybody's memory and index of ${project} on ${url}, backups included.\nType its name to go on: `;
  if ((await ask(question)) !== project) {
    throw new SheafError('invalid', 'That is not its name. Nothing was deleted.');
  }
}

async function runList(flags: ServerFlags): Promise<void> {
  const server = await chooseServer(flags);
  const projects = await listProjects(server);
  const { current } = readLogins();
  const elsewhere = current && current !== server.url ? ` For those on ${current}, add --remote.` : '';
  const none = `No projects. Start one with \`sheaf up\` in its folder.${elsewhere}`;
  print(flags, { projects }, projects.join('\n') || none);
}

async function runDelete(
  name: string | undefined,
  flags: ServerFlags & { yes?: boolean },
  command: Command,
): Promise<void> {
  const project = name ?? flags.project ?? command.error('sheaf: Name the project to delete.');
  const server = await chooseServer(flags);
  if (!(await listProjects(server)).includes(project)) {
    throw noSuchProject(project);
  }
  if (process.stdin.isTTY && !flags.yes) await confirm(project, server.url);
  await deleteProject(server, project);
  print(flags, { deleted: project }, `Deleted ${project} from ${server.url}.`);
}

interface SettingsFlags extends ServerFlags {
  sharePassages?: boolean;
  shareSummaries?: boolean;
  storeSource?: boolean;
  defaultBranch?: string | false;
  proxyMode?: ProjectSettings['proxyMode'] | 'default';
  co2?: number;
  priceModel?: string;
  price?: PriceChange[];
}

function describeSource({ branches, texts, bytes }: SourceStatus): string {
  if (branches.length === 0) return 'stored for everyone in the project, from the next sync';
  const size = `${counted(texts, 'text')}, ${formatBytes(bytes)} of ${formatBytes(LIMITS.storedBytes)}`;
  return `stored for everyone in the project: ${branches.map(({ name }) => name).join(', ')} (${size})`;
}

async function runSettings({
  sharePassages,
  shareSummaries,
  storeSource,
  defaultBranch,
  proxyMode,
  co2,
  priceModel,
  price,
  ...flags
}: SettingsFlags): Promise<void> {
  const checkout = await findCheckout('.', flags.project);
  const { project: client } = await placeCheckout(checkout, await chooseServer(flags));
  const { name } = client;
  const change = {
    sharePassages,
    shareSummaries,
    storeSource,
    defaultBranch: defaultBranch === false ? null : defaultBranch,
    proxyMode: proxyMode === 'default' ? null : proxyMode,
    co2GramsPer1000Tokens: co2,
    priceModel: priceModel === 'default' ? null : priceModel,
    prices: price && withPrices((await client.settings()).prices, price),
  };
  const settings = await (Object.values(change).every((value) => value === undefined)
    ? client.settings()
    : client.changeSettings(change));
  const text = `Project     ${name}
Passages    ${settings.sharePassages ? 'shared with everyone in the project' : "each person's own"}
Summaries   ${sharedKinds(settings).includes('summary') ? 'shared with everyone in the project' : "each person's own"}
Source      ${settings.storeSource ? describeSource(await fetchSourceStatus(client)) : 'not stored'}
Branch      ${settings.defaultBranch ?? "the remote's default"}
Proxy mode  ${settings.proxyMode ?? 'default'}
Prices      ${describePrices(settings.prices)}
Priced as   ${settings.priceModel ?? 'default'}
CO₂         ${settings.co2GramsPer1000Tokens} g per 1,000 tokens`;
  print(flags, { project: name, ...settings }, text);
}

export const project: CommandDefinition = (program) => {
  const group = program.command('project').description('list, set up, rename, merge and delete projects');
  const mode = new Option('--proxy-mode <mode>', "the proxy's mode for requests that name none");
  addServerFlags(addCommand(group, 'settings', "show a project's settings, or change them as an admin"))
    .option('--share-passages', "let teammates recall each other's verbatim passages, past ones too")
    .option('--no-share-passages', "keep each person's passages their own")
    .option('--share-summaries', "let teammates recall the summaries of each other's sessions, past ones too")
    .option('--no-share-summaries', 'keep each summary as private as its passages')
    .option('--store-source', 'upload committed text with each sync, for everyone in the project to read')
    .option('--no-store-source', 'delete the stored text, and upload no more')
    .option('--default-branch <name>', 'the branch that people with no checkout get')
    .option('--no-default-branch', "go by the remote's default")
    .addOption(mode.choices([...Mode.options, 'default']))
    .option(
      '--price-model <model>',
      "the model at whose input price the ledger's estimates are valued, or default",
    )
    .option(
      '--price <model=in,out>',
      "a model's dollars for a million tokens, then any of a cache read, a write and an hour's write; or model=default",
      priceChanges,
    )
    .option('--co2 <grams>', "the ledger's grams of CO₂ per 1,000 tokens", Number)
    .action(runSettings);
  addServerFlags(addCommand(group, 'list', 'list the projects that you can open')).action(runList);
  addServerFlags(addCommand(group, 'delete [name]', 'remove a project from every store, backups included'))
    .option('-y, --yes', 'do not ask first, as without a terminal')
    .action(runDelete);
  addProjectMoves(group);
};
