import { existsSync, readFileSync } from 'node:fs';
import { SheafError } from '../../worker/core/errors';
import { homePath, openHome, writePrivate } from './home';
import { listHeldLinks, stopHolder } from './lock';
import { identifyRepo } from './places';

/** The other servers that this machine knows. */
interface Logins {
  /** The URL of the latest login, which `--remote` means. */
  current?: string;
  /** By URL. A token is sent only to the server that it is filed under. */
  tokens: Record<string, string>;
  /** The URL that each enrolled repo goes to, by `identifyRepo`: a stranger's `.sheaf.json` could claim a name. */
  enrolled: Record<string, string>;
}

export function readLogins(): Logins {
  const path = homePath('logins.json');
  try {
    return {
      tokens: {},
      enrolled: {},
      ...(existsSync(path) ? JSON.parse(readFileSync(path, 'utf8').trim()) : {}),
    };
  } catch {
    throw new SheafError('invalid', `${path} is not valid JSON. Delete it, and run \`sheaf login\` again.`);
  }
}

function save(logins: Logins): void {
  openHome();
  writePrivate(homePath('logins.json'), `${JSON.stringify(logins, null, 2)}\n`);
}

/** The URL of the server that the checkout at `root` is enrolled with. */
export function readEnrolment(root: string): string | undefined {
  const { enrolled } = readLogins();
  return Object.keys(enrolled).length > 0 ? enrolled[identifyRepo(root)] : undefined;
}

/** Sends a repo to `url` from now on, or with none back to the local server. */
export function enrol(root: string, url: string | undefined): void {
  const logins = readLogins();
  if (url) logins.enrolled[identifyRepo(root)] = url;
  else delete logins.enrolled[identifyRepo(root)];
  save(logins);
}

export function saveLogin(url: string, token: string): void {
  const logins = readLogins();
  save({ ...logins, current: url, tokens: { ...logins.tokens, [url]: token } });
}

/** Forgets a server's token, and returns the repos that were enrolled with it. */
export function forgetLogin(url: string): string[] {
  const logins = readLogins();
  const repos = Object.keys(logins.enrolled).filter((repo) => logins.enrolled[repo] === url);
  for (const repo of repos) delete logins.enrolled[repo];
  delete logins.tokens[url];
  save({ ...logins, current: logins.current === url ? Object.keys(logins.tokens).at(-1) : logins.current });
  return repos;
}

/** A link stays with the server that it started on, so it is stopped when its repo moves to another. */
export async function stopRepoLinks(repos: string[]): Promise<void> {
  for (const { name, root } of await listHeldLinks()) {
    if (root && repos.includes(identifyRepo(root))) await stopHolder(name);
  }
}

/** Keeps a repo on its server when its folder moves, or when a plain folder becomes a repo. */
export function moveEnrolment(from: string, to: string): void {
  const logins = readLogins();
  const url = logins.enrolled[from];
  if (!url) return;
  delete logins.enrolled[from];
  save({ ...logins, enrolled: { [to]: url, ...logins.enrolled } });
}
