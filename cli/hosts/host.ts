import type { Draft } from './files/draft';

/** What the person asked `install` for. */
export interface Setup {
  /** The program and arguments that run this Sheaf. */
  launcher: string[];
  /** Arguments that every command started by a host needs. */
  flags: string[];
  /** The MCP endpoint, when hosts are to use HTTP in place of `sheaf mcp`. */
  http?: { url: string; token: string };
  /** The base URL for model calls, which holds a token. */
  proxyUrl?: string;
  hooks: boolean;
  recall: boolean;
  /** Whether git tracks the file, or would add it. */
  isShared(path: string): boolean;
}

/** One thing that Sheaf keeps in one of a host's files. */
export interface HostPart {
  what: 'MCP server' | 'hooks' | 'instructions' | 'proxy';
  file: string;
  /** Makes the file match the setup. Returns what the person must still do. */
  add(draft: Draft, setup: Setup): string[];
  remove(draft: Draft): void;
  /** What is installed: the command that it runs or the URL that it calls, if either. */
  find(draft: Draft): { command?: string[]; url?: string; fault?: string } | undefined;
}

/** A coding agent that `install` knows. */
export interface Host {
  name: string;
  title: string;
  /** Any one of these paths, or the program on PATH, shows that the host is on this machine. */
  traces(): string[];
  program?: string;
  /** For every project of this user. */
  userParts(): HostPart[];
  /** For one project. Absent if the host has no such settings. */
  projectParts?(root: string): HostPart[];
  /** What the person must do before the host sees a change. */
  afterwards: string;
  /** What keeps the installed hooks from running, with its fix. */
  obstacle?(root: string | undefined): { fault: string; fix: string } | undefined;
}
