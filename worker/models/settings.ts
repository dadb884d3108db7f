import * as z from 'zod';
import { SheafError } from '../core/errors';
import type { Env } from '../platform/env';

type ModelRole = 'EMBEDDING' | 'SUMMARY';

/** How a model is reached: through a binding, or over HTTP in one of two dialects. */
export type ModelApi = 'workers-ai' | 'local' | 'anthropic' | 'openai';

export interface ModelSetting {
  role: ModelRole;
  /** As `provider/model`. */
  name: string;
  api: ModelApi;
  model: string;
  /** Ends in the API's version, as in `https://api.openai.com/v1`. Empty for a binding. */
  url: string;
  key?: string;
}

const PROVIDERS = new Map<string, { api: ModelApi; url: string }>([
  ['workers-ai', { api: 'workers-ai', url: '' }],
  ['local', { api: 'local', url: '' }],
  ['anthropic', { api: 'anthropic', url: 'https://api.anthropic.com' }],
  ['openai', { api: 'openai', url: 'https://api.openai.com' }],
  ['ollama', { api: 'openai', url: 'http://127.0.0.1:11434' }],
  ['litellm', { api: 'openai', url: 'http://127.0.0.1:4000' }],
]);

const LOCAL_EMBEDDER = 'local/Xenova/all-MiniLM-L6-v2';
const WORKERS_AI_EMBEDDER = 'workers-ai/@cf/qwen/qwen3-embedding-0.6b';

/** People give a base URL with its version and without. */
function versioned(url: string, variable: string): string {
  if (!url) return url;
  if (!z.url({ protocol: /^https?$/ }).safeParse(url).success) {
    throw new SheafError(
      'unavailable',
      `${variable} is not a URL. Set it to one that starts with http:// or https://.`,
    );
  }
  const base = url.replace(/\/+$/, '');
  return /\/v\d/.test(new URL(base).pathname) ? base : `${base}/v1`;
}

/** The model that SHEAF_{role}_MODEL names, else `fallback`. Nothing for `none`. Throws for a wrong setting. */
export function modelSetting(env: Env, role: ModelRole, fallback = 'none'): ModelSetting | undefined {
  const name = env[`SHEAF_${role}_MODEL`]?.trim() || fallback;
  if (name === 'none') return;
  const [, prefix = '', model] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  const provider = PROVIDERS.get(prefix);
  if (!provider || !model) {
    throw new SheafError(
      'unavailable',
      `SHEAF_${role}_MODEL is "${name}". Set it to none, or to provider/model with one of: ${[...PROVIDERS.keys()].join(', ')}.`,
    );
  }
  const url =
    provider.url && versioned(env[`SHEAF_${role}_URL`]?.trim() || provider.url, `SHEAF_${role}_URL`);
  return { role, name, api: provider.api, model, url, key: env[`SHEAF_${role}_KEY`]?.trim() };
}

/** The name of the embedding model, unchecked: the one that is set, else the one that a binding offers. */
export function embeddingModel(env: Env): string | undefined {
  const bound = env.EMBEDDER ? LOCAL_EMBEDDER : env.AI && WORKERS_AI_EMBEDDER;
  const name = env.SHEAF_EMBEDDING_MODEL?.trim() || bound;
  return name === 'none' ? undefined : name;
}
