import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SheafError } from '../../worker/core/errors';
import { VERSION } from '../../worker/core/version';
import { parsedUrl, serverUrl } from '../client/address';
import { fetchHealth, fetchLiveness } from '../client/health';
import { readLogins, saveLogin } from '../home/logins';
import { findEnvironmentToken } from '../servers';
import { askSecret } from '../system/terminal/secret-input';
import { chooseAccount } from './account';
import { stageWorker } from './staging';
import { Wrangler } from './wrangler';

export interface DeployOptions {
  name: string;
  /** The id or name of a Cloudflare account. */
  account?: string;
  dbUrl?: string;
  url?: string;
  /** Names of settings to copy from the environment. */
  set?: string[];
  rotateToken?: boolean;
  dryRun?: boolean;
  /** How many seconds the new version gets to come up. */
  wait: number;
}

export interface Deployment {
  url: string;
  version: string;
  upgraded: boolean;
  loggedIn: boolean;
}

const RETRY_MS = 1000;
const REACH_MS = 10_000;

function checkedNeonUrl(given: string): string {
  const url = parsedUrl(given.trim());
  if (!url || !/^postgres(ql)?:$/.test(url.protocol) || !url.password || url.pathname.length < 2) {
    throw new SheafError(
      'invalid',
      "That is not a connection string. Copy it whole from Neon's console: postgresql://USER:PASSWORD@HOST/DATABASE",
    );
  }
  if (/\.neon\.(tech|build)$/.test(url.hostname)) return given.trim();
  throw new SheafError(
    'invalid',
    `${url.hostname} is not Neon, which a deployed Worker needs. For any other Postgres, run \`sheaf serve --host\` with SHEAF_DB_URL.`,
  );
}

/** The secrets that were asked for by name, checked before anything is deployed. */
function givenSecrets({ dbUrl = process.env.SHEAF_DB_URL, set = [] }: DeployOptions): Record<string, string> {
  const secrets: Record<string, string> = dbUrl ? { SHEAF_DB_URL: checkedNeonUrl(dbUrl) } : {};
  for (const name of set) {
    const value = process.env[name];
    if (!value || !/^SHEAF_(?!TOKEN$|DB_URL$)/.test(name)) {
      throw new SheafError(
        'invalid',
        `--set can't copy ${name}. Name a SHEAF_ setting that is in the environment, other than the token and the database.`,
      );
    }
    secrets[name] = value;
  }
  return secrets;
}

async function askForDatabase(): Promise<string> {
  if (process.stdin.isTTY) return checkedNeonUrl(await askSecret("Neon's connection string: "));
  throw new SheafError(
    'invalid',
    "The first deploy needs a database. Set SHEAF_DB_URL to Neon's connection string.",
  );
}

/** Returns what wrangler says of the person. */
async function signIn(wrangler: Wrangler): Promise<string> {
  const whoami = ['whoami', '--json'];
  const { ok, stdout } = await wrangler.run(whoami);
  if (ok) return stdout;
  if (!process.stdin.isTTY) {
    throw new SheafError(
      'unauthorized',
      'Wrangler is not signed in to Cloudflare. Run `npx wrangler login`, or set CLOUDFLARE_API_TOKEN.',
    );
  }
  await wrangler.require(['login'], { shown: true });
  return (await wrangler.require(whoami)).stdout;
}

/** Any doubt must stop the deploy: taking a live Worker for a new one would replace its owner's token. */
async function listSecrets(wrangler: Wrangler): Promise<string[]> {
  const args = ['secret', 'list', '--format', 'json'];
  const first = await wrangler.run(args);
  if (!first.ok && /Worker "[^"]*" not found|code: 10007/.test(first.stderr)) return [];
  const { stdout } = first.ok ? first : await wrangler.require(args);
  return [...stdout.matchAll(/"name":\s*"(\w+)"/g)].map(([, name]) => name as string);
}

async function checkHealth(url: string, token: string | undefined): Promise<void> {
  const { status, version, error } = await fetchLiveness(url, AbortSignal.timeout(REACH_MS));
  if (version !== VERSION) {
    throw new Error(error?.message ?? `It answers ${status}, and not as Sheaf ${VERSION}.`);
  }
  if (token) await fetchHealth({ url, token });
}

/** A new name, version or secret takes a while to reach every location. */
async function untilHealthy(url: string, token: string | undefined, seconds: number): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    try {
      return await checkHealth(url, token);
    } catch (error) {
      if (Date.now() + RETRY_MS >= deadline) {
        throw new SheafError('unavailable', `Deployed to ${url}, but it is not healthy: ${messageOf(error)}`);
      }
      await sleep(RETRY_MS);
    }
  }
}

async function upload(wrangler: Wrangler, options: DeployOptions): Promise<string> {
  const run = await wrangler.require(['deploy'], { shown: true });
  const url = options.url ?? wrangler.deployedUrl(run);
  if (url) return serverUrl(url, 'The deployed URL');
  throw new SheafError(
    'unavailable',
    'Wrangler named no URL. Run `sheaf deploy --url URL` with its address.',
  );
}

async function deployWith(wrangler: Wrangler, options: DeployOptions): Promise<Deployment | undefined> {
  const secrets = givenSecrets(options);
  if (options.dryRun) {
    await wrangler.require(['deploy', '--dry-run'], { shown: true });
    return undefined;
  }
  wrangler.account = await chooseAccount(await signIn(wrangler), options.account);
  const held = await listSecrets(wrangler);
  if (!held.includes('SHEAF_DB_URL')) secrets.SHEAF_DB_URL ??= await askForDatabase();
  const url = await upload(wrangler, options);

  const upgraded = held.includes('SHEAF_TOKEN');
  const fresh = `sheaf_${randomBytes(24).toString('hex')}`;
  if (options.rotateToken) secrets.SHEAF_TOKEN = fresh;
  else if (!upgraded) secrets.SHEAF_TOKEN = (await findEnvironmentToken(url)) ?? fresh;
  const token = secrets.SHEAF_TOKEN ?? readLogins().tokens[url];
  // Saved first, since Cloudflare never shows a secret again.
  if (token) saveLogin(url, token);
  if (Object.keys(secrets).length > 0) {
    await wrangler.require(['secret', 'bulk'], { input: JSON.stringify(secrets) });
  }
  await untilHealthy(url, token, options.wait);
  return { url, version: VERSION, upgraded, loggedIn: token !== undefined };
}

/** Deploys the Worker, or upgrades it and keeps its secrets. A dry run returns nothing. */
export async function deployWorker(options: DeployOptions): Promise<Deployment | undefined> {
  const folder = stageWorker(options.name);
  try {
    return await deployWith(new Wrangler(folder), options);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
