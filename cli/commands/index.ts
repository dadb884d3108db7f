import type { CommandDefinition } from './command';

/**
 * Each command's module by the command's name, in the order of the help. Only the one that is run gets
 * loaded. `tools` stands for the commands that are made from the tools' definitions.
 */
export const COMMANDS: Record<string, () => Promise<CommandDefinition>> = {
  up: async () => (await import('./up')).up,
  install: async () => (await import('./install')).install,
  tools: async () => (await import('./tools')).tools,
  sync: async () => (await import('./sync')).sync,
  'ingest-transcript': async () => (await import('./ingest-transcript')).ingestTranscript,
  doc: async () => (await import('./doc')).doc,
  memory: async () => (await import('./memory')).memory,
  status: async () => (await import('./status')).status,
  doctor: async () => (await import('./doctor')).doctor,
  restore: async () => (await import('./restore')).restore,
  open: async () => (await import('./open')).open,
  off: async () => (await import('./off')).off,
  on: async () => (await import('./off')).off,
  serve: async () => (await import('./serve')).serve,
  stop: async () => (await import('./stop')).stop,
  uninstall: async () => (await import('./install')).install,
  project: async () => (await import('./project')).project,
  export: async () => (await import('./export')).exportGroup,
  import: async () => (await import('./import')).importMemory,
  deploy: async () => (await import('./deploy')).deploy,
  login: async () => (await import('./login')).login,
  logout: async () => (await import('./login')).login,
  token: async () => (await import('./token')).token,
  mcp: async () => (await import('./mcp')).mcp,
  hook: async () => (await import('./hook')).hook,
  completions: async () => (await import('./completions')).completions,
};
