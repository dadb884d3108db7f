import type { ServerSettings } from '../core/settings';

/** The Worker's bindings: all that differs between a laptop and Cloudflare. */
export interface Env extends ServerSettings {
  // Each part's `object.ts` says which class is behind its binding.
  KEYRING: DurableObjectNamespace;
  SPACE: DurableObjectNamespace;
  PROJECT: DurableObjectNamespace;
  SESSION: DurableObjectNamespace;
  THREADS: DurableObjectNamespace;
  CODEBASE: DurableObjectNamespace;
  BACKFILL: DurableObjectNamespace;
  /** Workers AI. Models are named by a setting, so their inputs have no static type. */
  AI?: { run(model: string, input: object, options?: { signal?: AbortSignal }): Promise<unknown> };
  /** Runs an embedding model on this machine. */
  EMBEDDER?: Fetcher;
  /** Answers Neon's HTTP protocol in Neon's place. */
  DATABASE?: Fetcher;
  /** Takes a deleted project out of the backups, where the server keeps some. */
  BACKUPS?: Fetcher;
  /** Says why the objects' storage fails, where it is a folder that can be looked at. */
  EXAMINER?: Fetcher;
}
