const KB = 1024;
const MB = 1024 * KB;

/** Every limit on input. Past one comes a quick refusal that names it. */
export const LIMITS = {
  /** The body of a tool call or another small JSON request. */
  jsonBytes: 1 * MB,
  /** The body of one upload of facts, a snapshot or a transcript. */
  uploadBytes: 24 * MB,
  /** The body of a proxied request, as at the providers. */
  proxyBytes: 32 * MB,
  pinsPerSession: 20,
  /** The pinned documents that ride whole in one thread. Past it, their relevant chunks go instead. */
  pinnedTokens: 100_000,
  /** A source file. A larger one is listed, and not parsed. */
  sourceBytes: 2 * MB,
  /** One file's facts. A Durable Object's row holds 2 MB. */
  factsBytes: 1900 * KB,
  /** A coding agent's settings file, which `install` edits. */
  hostSettingsBytes: 64 * MB,
  /** The memories that a recall is told to leave out. */
  seenMemories: 2000,
  /** On one machine, with their worktrees. */
  offFolders: 2000,
  filesPerCheckout: 200_000,
  /** The files named in one call of `review` or `get_project_context`. */
  namedFiles: 2000,
  noteCharacters: 20_000,
  documentCharacters: 2_000_000,
  documentNameCharacters: 500,
  /** The commits that a project remembers, and the bytes of their messages that a checkout sends. The newest win. */
  commits: 10_000,
  historyBytes: 8 * MB,
  /** A longer message is cut, and further files are only counted. */
  commitCharacters: 4000,
  filesPerCommit: 50,
  commitsPerUpload: 500,
  /** The ids that one call replaces, opens or forgets. */
  memoryIds: 200,
  queryCharacters: 8_000,
  /** A task, which may be a pasted report. */
  taskCharacters: 64_000,
  globCharacters: 1_000,
  pathsPerRead: 50,
  editsPerCall: 200,
  /** A file that the link reads, searches or edits. */
  servedBytes: 24 * MB,
  searchSeconds: 10,
  /** The text that a project stores, and that of one file. A Durable Object's row holds 2 MB. */
  storedBytes: 256 * MB,
  storedFileBytes: 1900 * KB,
  /** The branches that a project stores. The one that moved least recently makes room. */
  storedBranches: 50,
  /** How far back a stored commit knows its ancestors. */
  storedAncestors: 1000,
  /** The submodules that a stored commit can name. */
  storedSubmodules: 400,
  /** The compiled size of a regex that searches stored source. */
  regexInstructions: 20_000,
  /** The checkouts of a token that only syncs. Each run of CI makes one, and the oldest makes room. */
  ciCheckouts: 20,
  /** A project's name or a session's id. */
  nameCharacters: 200,
  pathCharacters: 4096,
  /** The sessions in one upload of a transcript. */
  sessionsPerUpload: 200,
  /** One line of a transcript on disk. A longer one is skipped and counted. */
  transcriptLineBytes: 64 * MB,
  /** Captures that wait on disk. Past this, new turns wait in their transcripts. */
  spooledCaptures: 10_000,
  /** Claude Code and Codex cut a tool's reply near 48,000 characters. */
  budgetTokens: 12_000,
  /** Arrays and objects inside one another, in a JSON body. */
  jsonDepth: 200,
  /** Requests a minute from one person, unless the server's SHEAF_RATE_LIMIT says otherwise. */
  requestsPerMinute: 60_000,
  /** The projects that a token can be limited to. */
  projectsPerToken: 200,
  /** The lifetime of a token that has one. */
  tokenSeconds: 10 * 366 * 86_400,
  /** The tokens that one person holds at a time. */
  tokensPerPerson: 1000,
  /** The records in one request of an import. The CLI sends a file of any size in parts. */
  importRecords: 500,
  /** The documents among them. Each takes several queries, and a free Worker gets 50. */
  importDocuments: 5,
  /** The body of an OAuth request. */
  oauthBytes: 32 * KB,
  /** The OAuth clients that are registered at a time. */
  oauthClients: 10_000,
} as const;

export function formatBytes(bytes: number): string {
  return bytes >= MB ? `${Number((bytes / MB).toFixed(1))} MB` : `${Math.ceil(bytes / KB)} KB`;
}
