import { type Command, InvalidArgumentError, Option } from 'commander';
import type { NewToken, Role, TokenRecord, TokenRequest } from '../../worker/core/access';
import type { Server } from '../client/connection';
import { createToken, listTokens, revokeToken } from '../client/tokens';
import { readLogins } from '../home/logins';
import { addCommand, type CommandDefinition, print } from './command';
import { addServerFlags, chooseServer, type ServerFlags } from './server-choice';

interface CreateFlags extends ServerFlags {
  space?: string;
  self?: boolean;
  projects?: string[];
  readOnly?: boolean;
  syncOnly?: boolean;
  proxyOnly?: boolean;
  admin?: boolean;
  expires?: number;
  label?: string;
}

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800, y: 31_536_000 };

function secondsOf(duration: string): number {
  const [, count, unit = ''] = /^([1-9]\d*)([smhdwy])$/.exec(duration) ?? [];
  const seconds = Number(count) * (SECONDS[unit] ?? 0);
  if (seconds) return seconds;
  throw new InvalidArgumentError('Give a number and one of s, m, h, d, w and y, such as 30d.');
}

function roleOf({ readOnly, syncOnly, proxyOnly, admin }: CreateFlags): Role | undefined {
  if (readOnly) return 'reader';
  if (syncOnly) return 'sync';
  if (proxyOnly) return 'proxy';
  return admin ? 'admin' : undefined;
}

function requestOf(person: string | undefined, flags: CreateFlags): TokenRequest {
  const projects = [...(flags.projects ?? []), ...(flags.project ? [flags.project] : [])];
  return {
    space: flags.space,
    person,
    // A proxy token with no person or space is for the caller's own app, so it acts as the caller.
    self: flags.self || (flags.proxyOnly && !person && !flags.space),
    role: roleOf(flags),
    projects: projects.length > 0 ? projects : undefined,
    seconds: flags.expires,
    label: flags.label,
  };
}

function lineOf({ id, space, person, role, projects, expiresAt, label }: TokenRecord): string {
  const parts = [
    `${person} in space ${space}`,
    role,
    projects ? `only ${projects.join(', ')}` : 'all projects',
    expiresAt ? `expires ${new Date(expiresAt).toISOString()}` : 'does not expire',
  ];
  return `${id}  ${[...parts, ...(label ? [label] : [])].join('; ')}`;
}

function describeNew(created: NewToken, url: string): string {
  const unplaced =
    created.projects?.length === 1
      ? ''
      : '\nIt is tied to no one project, so send X-Sheaf-Project. For a client that sets no headers, make the token with --project NAME.';
  const use =
    created.role === 'proxy'
      ? `Use ${url}/k/TOKEN as the base URL for Anthropic, and ${url}/k/TOKEN/v1 for OpenAI.${unplaced}`
      : `Its holder runs \`sheaf login ${url}\`, then \`sheaf up --remote\` in a repo.`;
  return `${created.token}\n\n${lineOf(created)}\nThe token is shown only now. ${use}`;
}

/** Tokens are made for a team, so after a login these commands use that server in every folder. */
function chooseTokenServer(flags: ServerFlags): Promise<Server> {
  const remote = flags.remote || (!flags.local && !process.env.SHEAF_URL && Boolean(readLogins().current));
  return chooseServer({ ...flags, remote });
}

function addTokenCommand(group: Command, usage: string, description: string): Command {
  return addServerFlags(addCommand(group, usage, description));
}

function addCreate(group: Command): void {
  addTokenCommand(group, 'create [person]', 'make a token for a teammate, a friend, a CI job or yourself')
    .option('--space <name>', 'open this space in place of yours; the first token of a new one is its admin')
    .addOption(new Option('--self', 'act as you, and end with your token').conflicts('space'))
    .option('--projects <names...>', 'open only these projects, as --project opens only one')
    .addOption(new Option('--read-only', 'change nothing').conflicts(['proxyOnly', 'admin']))
    .addOption(
      new Option('--sync-only', 'for CI: sync, read and review, and change no memory').conflicts([
        'readOnly',
        'proxyOnly',
        'admin',
      ]),
    )
    .addOption(new Option('--proxy-only', 'work only on the proxy; yours unless it names a person or space'))
    .addOption(
      new Option('--admin', "also manage the space's tokens, delete projects and restore backups").conflicts(
        'proxyOnly',
      ),
    )
    .option('--expires <duration>', 'end after this long, such as 12h or 30d', secondsOf)
    .option('--label <text>', 'say what it is for')
    .action(async (person: string | undefined, flags: CreateFlags) => {
      const server = await chooseTokenServer(flags);
      const created = await createToken(server, requestOf(person, flags));
      print(flags, { ...created, url: server.url }, describeNew(created, server.url));
    });
}

export const token: CommandDefinition = (program) => {
  const group = program
    .command('token')
    .description('let others in and out, on the server from `login` or else the local one');
  addCreate(group);
  addTokenCommand(group, 'list', 'list the tokens that still work').action(async (flags: ServerFlags) => {
    const tokens = await listTokens(await chooseTokenServer(flags));
    print(
      flags,
      { tokens },
      tokens.map(lineOf).join('\n') || 'No tokens. Make one with `sheaf token create`.',
    );
  });
  addTokenCommand(group, 'revoke <id>', 'end a token and those made with it, and close their links').action(
    async (id: string, flags: ServerFlags) => {
      const revoked = await revokeToken(await chooseTokenServer(flags), id);
      print(flags, revoked, `Revoked ${lineOf(revoked)}`);
    },
  );
};
