import type { Keyring } from './access/keyring';
import type { Space } from './access/space';
import type { Codebase } from './codebase/codebase';
import type { Backfill } from './memory/backfill';
import type { Project } from './project/project';
import type { Threads } from './proxy/threads/threads';
import type { Session } from './session/session';

/** The Worker's bindings: all that differs between a laptop and Cloudflare. */
export interface Env {
  KEYRING: DurableObjectNamespace<Keyring>;
  SPACE: DurableObjectNamespace<Space>;
  PROJECT: DurableObjectNamespace<Project>;
  SESSION: DurableObjectNamespace<Session>;
  THREADS: DurableObjectNamespace<Threads>;
  CODEBASE: DurableObjectNamespace<Codebase>;
  BACKFILL: DurableObjectNamespace<Backfill>;
  /** Workers AI. Models are named by a setting, so their inputs have no static type. */
  AI?: { run(model: string, input: object, options?: { signal?: AbortSignal }): Promise<unknown> };
  /** Runs an embedding model on this machine. */
  EMBEDDER?: Fetcher;
  /** Answers Neon's HTTP protocol in Neon's place. */
  DATABASE?: Fetcher;
  /** Takes a deleted project out of the backups, where the server keeps some. */
  BACKUPS?: Fetcher;

  SHEAF_TOKEN?: string;
  SHEAF_LOG?: string;
  SHEAF_RATE_LIMIT?: string;
  SHEAF_DB_URL?: string;
  SHEAF_PROJECT?: string;
  SHEAF_IDLE_MINUTES?: string;
  SHEAF_ANTHROPIC_URL?: string;
  SHEAF_OPENAI_URL?: string;
  SHEAF_CACHE_SECONDS?: string;
  SHEAF_RECALL_SECONDS?: string;
  SHEAF_EMBEDDING_MODEL?: string;
  SHEAF_EMBEDDING_URL?: string;
  SHEAF_EMBEDDING_KEY?: string;
  SHEAF_SUMMARY_MODEL?: string;
  SHEAF_SUMMARY_URL?: string;
  SHEAF_SUMMARY_KEY?: string;
}
