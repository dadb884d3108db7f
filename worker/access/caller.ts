import { SheafError } from '../core/errors';
import { digest } from '../core/hash';
import type { Env } from '../env';

/** Whose token a request carries. */
export interface Caller {
  space: string;
  person: string;
}

const OWNER: Caller = { space: 'default', person: 'owner' };

/** `where` says how this route takes a token, for the error. */
export async function authenticate(env: Env, token: string | undefined, where: string): Promise<Caller> {
  if (!env.SHEAF_TOKEN) {
    throw new SheafError(
      'unavailable',
      'The secret SHEAF_TOKEN is not set. Set it with `wrangler secret put SHEAF_TOKEN`.',
    );
  }
  if (!token)
    throw new SheafError(
      'unauthorized',
      `No Sheaf token was sent. Send it in ${where}; \`sheaf up\` says where it is kept.`,
    );
  // Comparing hashes keeps the time taken from telling how much of the token was right.
  if ((await digest(token)) === (await digest(env.SHEAF_TOKEN))) return OWNER;
  throw new SheafError(
    'unauthorized',
    `This server does not know that token. Check SHEAF_TOKEN, or what you send in ${where}.`,
  );
}
