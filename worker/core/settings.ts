interface Setting {
  /** The Worker reads a `server` setting, `sheaf serve` a `local server` one, and any command a `client` one. */
  readBy: 'server' | 'local server' | 'client' | 'server and client';
  meaning: string;
  fallback: string;
}

/** Every environment variable. The Worker's types and the reference are made from this. */
export const SETTINGS = {
  SHEAF_URL: {
    readBy: 'client',
    meaning: 'A server to use for everything, in place of starting one',
    fallback: 'The one that the repo is enrolled with, else the local one',
  },
  SHEAF_TOKEN: {
    readBy: 'server and client',
    meaning: "A client's token. On a server, the owner's.",
    fallback: 'Made on first start',
  },
  SHEAF_PROJECT: {
    readBy: 'server and client',
    meaning: "The project's name. On a server, for requests that name none.",
    fallback: 'From git; `default` on a server',
  },
  SHEAF_HOME: {
    readBy: 'client',
    meaning: 'The folder for local data and settings',
    fallback: "The platform's data folder",
  },
  SHEAF_WRANGLER: {
    readBy: 'client',
    meaning: 'The wrangler that `sheaf deploy` runs',
    fallback: 'Yours, else the one that Sheaf is built with',
  },
  SHEAF_PORT: { readBy: 'local server', meaning: 'Its port, or 0 for any free one', fallback: '8317' },
  SHEAF_IDLE_SECONDS: {
    readBy: 'local server',
    meaning:
      'How long embedded Postgres and the embedding model stay in memory when unused. Woken again soon, they stay 15 times as long.',
    fallback: '40',
  },
  SHEAF_MODELS: {
    readBy: 'local server',
    meaning: 'The folder of embedding models',
    fallback: '`models` in `SHEAF_HOME`',
  },
  HF_ENDPOINT: {
    readBy: 'local server',
    meaning: 'A mirror of Hugging Face',
    fallback: '`https://huggingface.co`',
  },
  SHEAF_INSPECTOR_PORT: {
    readBy: 'local server',
    meaning: "A port for workerd's inspector, which takes no token. For profiling only.",
    fallback: 'None',
  },
  SHEAF_DB_URL: {
    readBy: 'server',
    meaning: 'Neon or, under `sheaf serve`, any Postgres with pgvector',
    fallback: 'Embedded',
  },
  SHEAF_ANTHROPIC_URL: {
    readBy: 'server',
    meaning: 'Where the proxy sends Messages requests, without `/v1`',
    fallback: 'Anthropic',
  },
  SHEAF_OPENAI_URL: {
    readBy: 'server',
    meaning: 'Where it sends Chat Completions and Responses requests, without `/v1`',
    fallback: 'OpenAI',
  },
  SHEAF_RECALL_SECONDS: {
    readBy: 'server',
    meaning: 'How long a proxied request waits for memory',
    fallback: '3',
  },
  SHEAF_CACHE_SECONDS: {
    readBy: 'server',
    meaning: 'How long the provider keeps an idle prompt cache',
    fallback: 'By wire format',
  },
  SHEAF_EMBEDDING_MODEL: {
    readBy: 'server',
    meaning: 'The embedder, as `provider/model` or `none`',
    fallback: 'A small ONNX model; Workers AI when deployed',
  },
  SHEAF_EMBEDDING_URL: { readBy: 'server', meaning: 'Where the embedder is', fallback: "The provider's own" },
  SHEAF_EMBEDDING_KEY: { readBy: 'server', meaning: "The embedder's key", fallback: 'None' },
  SHEAF_SUMMARY_MODEL: {
    readBy: 'server',
    meaning: 'The summariser, as `provider/model`, or `none` for extraction',
    fallback: 'Extraction; Workers AI when deployed',
  },
  SHEAF_SUMMARY_URL: { readBy: 'server', meaning: 'Where the summariser is', fallback: "The provider's own" },
  SHEAF_SUMMARY_KEY: { readBy: 'server', meaning: "The summariser's key", fallback: 'None' },
  SHEAF_IDLE_MINUTES: {
    readBy: 'server',
    meaning: 'Minutes without a turn before a session ends and is summarised',
    fallback: '30',
  },
  SHEAF_ALLOWED_ORIGINS: {
    readBy: 'server',
    meaning: 'More hosts that a request to `/mcp` may name in `Origin`, with commas between them',
    fallback: "Loopback, the server's own, Claude's and ChatGPT's",
  },
  SHEAF_RATE_LIMIT: {
    readBy: 'server',
    meaning: 'Requests a minute for each person, or 0 for no limit',
    fallback: '60,000',
  },
  SHEAF_LOG: {
    readBy: 'server',
    meaning: '`errors` leaves out the line for each request that went well',
    fallback: 'A line for each request',
  },
} as const satisfies Record<string, Setting>;

type Settings = typeof SETTINGS;

export type ServerSettings = {
  [Name in keyof Settings as Settings[Name]['readBy'] extends `server${string}` ? Name : never]?: string;
};
