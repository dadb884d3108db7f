import type { Keyring } from './access/keyring';
import type { Space } from './access/space';
import type { Codebase } from './codebase/codebase';
import type { Project } from './project/project';
import type { Session } from './session/session';

/** The Worker's bindings: all that differs between a laptop and Cloudflare. */
export interface Env {
  KEYRING: DurableObjectNamespace<Keyring>;
  SPACE: DurableObjectNamespace<Space>;
  PROJECT: DurableObjectNamespace<Project>;
  SESSION: DurableObjectNamespace<Session>;
  CODEBASE: DurableObjectNamespace<Codebase>;
  /** Answers Neon's HTTP protocol in Neon's place. */
  DATABASE?: Fetcher;

  SHEAF_TOKEN?: string;
  SHEAF_RATE_LIMIT?: string;
  SHEAF_DB_URL?: string;
  SHEAF_PROJECT?: string;
  SHEAF_ANTHROPIC_URL?: string;
  SHEAF_OPENAI_URL?: string;
}
