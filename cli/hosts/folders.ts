import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export function inHome(...segments: string[]): string {
  return join(homedir(), ...segments);
}

/** Under `~/.config`, which some tools use on every system. */
export function inConfig(...segments: string[]): string {
  return join(process.env.XDG_CONFIG_HOME || inHome('.config'), ...segments);
}

/** Where desktop applications keep their settings on this system. */
export function inAppData(...segments: string[]): string {
  if (process.platform === 'darwin') return inHome('Library', 'Application Support', ...segments);
  if (process.platform !== 'win32') return inConfig(...segments);
  return join(process.env.APPDATA || inHome('AppData', 'Roaming'), ...segments);
}

/** The first of `others` that exists, else `usual`. */
export function existingOr(usual: string, ...others: string[]): string {
  return others.find((path) => existsSync(path)) ?? usual;
}
