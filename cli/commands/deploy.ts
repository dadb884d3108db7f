import { InvalidArgumentError } from 'commander';
import { type Deployment, type DeployOptions, deployWorker } from '../deploy/deploy';
import { homePath } from '../home/home';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';

function workerName(name: string): string {
  if (/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/.test(name)) return name;
  throw new InvalidArgumentError('Use up to 63 small letters, digits and dashes.');
}

function seconds(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number of seconds.');
}

function describeDeployment({ url, version, upgraded, loggedIn }: Deployment): string {
  const opening = `${upgraded ? 'Upgraded' : 'Deployed'} ${url} to Sheaf ${version}.`;
  if (!loggedIn) {
    return `${opening}\nThis machine has no token for it, so its database was not checked. Run \`sheaf login ${url}\`.`;
  }
  return `${opening} It is healthy, and you are logged in.
The token is in ${homePath('logins.json')}.

Next:
  sheaf up --remote         # in each repo that should use it
  sheaf token create NAME   # for each teammate`;
}

export const deploy: CommandDefinition = (program) => {
  addCommand(program, 'deploy', 'deploy to your Cloudflare account with a Neon database, or upgrade it there')
    .option('--name <name>', "the Worker's name", workerName, 'sheaf')
    .option('--account <account>', "a Cloudflare account's id or name; with several, it is asked for")
    .option('--db-url <url>', "Neon's connection string; else SHEAF_DB_URL, else it is asked for")
    .option('--url <url>', 'where the Worker is reached, if not at workers.dev')
    .option('--set <names...>', 'copy these SHEAF_ settings from the environment to the Worker')
    .option('--rotate-token', "replace the owner's token")
    .option('--wait <seconds>', 'how long it gets to become healthy', seconds, 90)
    .option('--dry-run', 'check the Worker with wrangler, and upload nothing')
    .action(async (flags: CommonFlags & DeployOptions) => {
      const deployment = await deployWorker(flags);
      if (deployment) print(flags, deployment, describeDeployment(deployment));
      else print(flags, { dryRun: true }, 'The Worker is ready to deploy. Nothing was uploaded.');
    });
};
