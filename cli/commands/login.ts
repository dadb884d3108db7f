import { isLoopback } from '../../worker/core/addresses';
import { counted } from '../../worker/core/counts';
import { SheafError } from '../../worker/core/errors';
import { serverUrl } from '../client/address';
import { whoAmI } from '../client/tokens';
import { forgetLogin, readLogins, saveLogin, stopRepoLinks } from '../home/logins';
import { findEnvironmentToken } from '../servers';
import { askSecret, readPipedSecret } from '../system/terminal/secret-input';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';

async function askForToken(url: string): Promise<string> {
  const token = process.stdin.isTTY
    ? await askSecret(`Token for ${url}: `)
    : await readPipedSecret(await findEnvironmentToken(url));
  if (token) return token;
  throw new SheafError(
    'invalid',
    "No token was given. Get one from the server's owner, and pipe it in or pass it with --token.",
  );
}

async function logIn(given: string, flags: CommonFlags & { token?: string }): Promise<void> {
  const url = serverUrl(given, 'That');
  if (url.startsWith('http:') && !isLoopback(new URL(url).hostname)) {
    console.error(`sheaf: ${url} is not HTTPS, so the network can read your token and your code.`);
  }
  const token = flags.token?.trim() || (await askForToken(url));
  const identity = await whoAmI({ url, token });
  saveLogin(url, token);
  const text = `Logged in to ${url} as ${identity.person} (${identity.role} in space ${identity.space}).
Nothing goes there until you run \`sheaf up --remote\` in a repo.
With no clone, set SHEAF_URL=${url} and give \`--project\` a name from \`sheaf project list\`.`;
  print(flags, { url, ...identity }, text);
}

async function logOut(given: string | undefined, flags: CommonFlags): Promise<void> {
  const { current, tokens } = readLogins();
  const url = given ? serverUrl(given, 'That') : current;
  if (!url || !tokens[url]) {
    print(flags, { url: null, repos: [] }, `You are not logged in${url ? ` to ${url}` : ''}.`);
    return;
  }
  const repos = forgetLogin(url);
  await stopRepoLinks(repos);
  const text = `Logged out of ${url}, and took ${counted(repos.length, 'repo')} back to the local server.
What was sent stays there, and the token works until it is revoked.`;
  print(flags, { url, repos }, text);
}

export const login: CommandDefinition = (program) => {
  addCommand(program, 'login <url>', "keep a token for a team's server; it is asked for, or read from stdin")
    .option('--token <token>', 'the token, which other users of this machine can then see')
    .action(logIn);
  addCommand(program, 'logout [url]', "forget a server's token, and stop sending repos to it").action(logOut);
};
