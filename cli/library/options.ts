/** The wire format: Anthropic Messages, OpenAI Chat Completions or OpenAI Responses. */
export type Provider = 'anthropic' | 'openai' | 'openai-responses';

export type Mode = 'memory' | 'window' | 'off';

export interface SheafOptions {
  /** Needed for `chat` and `stream`. */
  provider?: Provider;
  /** The provider's key. In Node it defaults to ANTHROPIC_API_KEY or OPENAI_API_KEY. */
  apiKey?: string;
  /** The Sheaf server. In Node it defaults to SHEAF_URL, else to the local server, which is started if need be. */
  url?: string;
  /** The token for `url`. */
  token?: string;
  /** Default: `window`. */
  mode?: Mode;
  /** Takes the place of the global `fetch`, as for a Worker's service binding. */
  fetch?(url: string, init: RequestInit): Promise<Response>;
}

export interface ProjectOptions {
  /** Your app's end user. Their words, notes and documents are theirs alone. A session separates nobody. */
  user?: string;
  /** Default: a new session. */
  session?: string;
  mode?: Mode;
}

export interface DocumentOptions {
  /** Whether the proxy sends it whole in this session. Default: true. */
  pin?: boolean;
}

export interface StoredDocument {
  name: string;
  tokens: number;
  /** For a duplicate, `name` is that of the document that already has this text. */
  outcome: 'added' | 'replaced' | 'unchanged' | 'duplicate';
}
