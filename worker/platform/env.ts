import type { Keyring } from '../access/keyring';
import type { Codebase } from '../codebase/codebase';
import type { ServerSettings } from '../core/settings';
import type { Backfill } from '../memory/backfill';
import type { Project } from '../project/project';
import type { Threads } from '../proxy/threads/threads';
import type { Session } from '../session/session';
import type { Space } from '../space/space';

/** The Worker's bindings: all that differs between a laptop and Cloudflare. */
export interface Env extends ServerSettings {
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
}
