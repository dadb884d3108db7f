import type { Context, Next } from 'hono';
import { SheafError } from '../core/errors';
import { isOlder, OLDEST_CLIENT, VERSION } from '../core/version';
import type { Env } from '../platform/env';
import type { App } from './request';

const BINDINGS = ['KEYRING', 'SPACE', 'PROJECT', 'SESSION', 'THREADS', 'CODEBASE', 'BACKFILL'] as const;

function checkBindings(env: Env): void {
  const missing = BINDINGS.filter((name) => !env[name]);
  if (missing.length === 0) return;
  throw new SheafError(
    'unavailable',
    `The Worker lacks the Durable Object binding ${missing.join(', ')}. Deploy it with Sheaf's own wrangler.toml, or with \`sheaf deploy\`.`,
  );
}

export function checkSecrets(env: Env): void {
  const missing = (['SHEAF_TOKEN', 'SHEAF_DB_URL'] as const).filter((name) => !env[name]?.trim());
  if (missing.length === 0) return;
  const commands = missing.map((name) => `\`wrangler secret put ${name}\``).join(' and ');
  throw new SheafError('unavailable', `The Worker lacks the secret ${missing.join(', ')}. Run ${commands}.`);
}

function checkVersions({ req }: Context<App>): void {
  const client = req.header('x-sheaf-version')?.slice(0, 40);
  const wanted = req.header('x-sheaf-oldest-server')?.slice(0, 40);
  if (client && isOlder(client, OLDEST_CLIENT)) {
    throw new SheafError(
      'upgrade_required',
      `This CLI is Sheaf ${client}, and the server (${VERSION}) needs ${OLDEST_CLIENT} or later. Upgrade the CLI to ${VERSION}.`,
    );
  }
  if (wanted && isOlder(VERSION, wanted)) {
    throw new SheafError(
      'upgrade_required',
      `The server is Sheaf ${VERSION}, and this CLI needs ${wanted} or later. Upgrade the server: run \`sheaf stop\` if it is on this machine, or have its owner run \`sheaf deploy\` again.`,
    );
  }
}

/** What must hold before any route can work. A missing database is not among it: code tools need none. */
export async function preconditions(context: Context<App>, next: Next): Promise<void> {
  checkBindings(context.env);
  checkVersions(context);
  await next();
}
