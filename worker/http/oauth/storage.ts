import { keyringObject } from '../../access/object';
import type { Env } from '../../platform/env';

interface Page {
  keys: { name: string; metadata: unknown }[];
  list_complete: boolean;
  cursor?: string;
}

/** As much of Workers KV as the OAuth provider uses. */
export interface OAuthStorage {
  get(key: string, options?: { type?: string }): Promise<unknown>;
  put(key: string, value: string, options?: KVNamespacePutOptions): Promise<void>;
  delete(key: string): Promise<void>;
  list(options: KVNamespaceListOptions): Promise<Page>;
}

const PAGE = 1000;
const LAST_CHARACTER = '\u{10ffff}';

function expiryOf({ expiration, expirationTtl }: KVNamespacePutOptions): number {
  if (expirationTtl) return Date.now() + expirationTtl * 1000;
  return expiration ? expiration * 1000 : Number.MAX_SAFE_INTEGER;
}

/**
 * The Keyring in place of a KV namespace. There is then none to create before a deploy, and a used code or a
 * revoked grant is gone everywhere at once, where KV takes up to a minute.
 */
export function oauthStorage(env: Env): OAuthStorage {
  const keyring = keyringObject(env);
  return {
    async get(key, options) {
      const [entry] = await keyring.oauthRange(key, key, 1);
      if (!entry) return null;
      return options?.type === 'json' ? JSON.parse(entry.value) : entry.value;
    },
    put(key, value, options = {}) {
      const metadata = options.metadata ? JSON.stringify(options.metadata) : null;
      return keyring.oauthPut({ key, value, metadata, expiresAt: expiryOf(options) });
    },
    delete: (key) => keyring.oauthDelete(key),
    async list({ prefix, cursor, limit = PAGE }) {
      const start = prefix ?? '';
      const entries = await keyring.oauthRange(cursor ?? start, start + LAST_CHARACTER, limit + 1);
      const keys = entries.slice(0, limit).map(({ key, metadata }) => {
        return { name: key, metadata: metadata ? JSON.parse(metadata) : undefined };
      });
      return { keys, list_complete: entries.length <= limit, cursor: entries[limit]?.key };
    },
  };
}
