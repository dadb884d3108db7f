import { existsSync } from 'node:fs';
import { homePath, readPrivateJson, writePrivate } from '../home/home';
import { findOnPath } from '../system/launcher';
import { HOSTS } from './agents';
import type { Blanks } from './files/draft';
import type { Host, HostPart } from './host';

/** A host, for the user or for the project at `root`. */
export interface Target {
  host: Host;
  root?: string;
}

/**
 * What `install` did, for `uninstall` and `doctor`. If it is lost, they still find what is
 * installed for the user and for the current project.
 */
export interface Records {
  /** With the parts that were written, and the flags that would write them again. */
  installed: {
    host: string;
    root?: string;
    parts: HostPart['what'][];
    flags: string[];
    /** The URL of the server that its model calls go to, unless that is the local one. */
    proxyServer?: string;
  }[];
  blanks: Record<string, Blanks>;
  /** The proxy-only token made for each server. */
  proxyTokens: Record<string, { id: string; token: string }>;
}

const FILE = 'installs.json';

export function readRecords(): Records {
  return { installed: [], blanks: {}, proxyTokens: {}, ...readPrivateJson<Records>(homePath(FILE)) };
}

export function saveRecords(records: Records): void {
  writePrivate(homePath(FILE), JSON.stringify(records));
}

export function proxyServers({ installed }: Records): string[] {
  return installed.flatMap(({ proxyServer }) => proxyServer ?? []);
}

export function isSameTarget(record: Records['installed'][number], { host, root }: Target): boolean {
  return record.host === host.name && record.root === root;
}

export function partsOf({ host, root }: Target): HostPart[] {
  return root === undefined ? host.userParts() : (host.projectParts?.(root) ?? []);
}

export function presentHosts(): Host[] {
  return HOSTS.filter(({ traces, program }) => traces().some(existsSync) || (program && findOnPath(program)));
}

/** Everywhere that Sheaf may be installed: for the user, in the project at `here`, and in recorded ones. */
export function possibleTargets({ installed }: Records, here: string | undefined): Target[] {
  const roots = new Set([undefined, here, ...installed.map(({ root }) => root)]);
  return [...roots].flatMap((root) => HOSTS.map((host) => ({ host, root })));
}
