import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SETTINGS_FILE } from '../home/places';

/** `.sheaf.json`. Anyone can commit one, so it can't name a server or turn editing on. */
export interface RepoSettings {
  project?: string;
  exclude: string[];
  /** Only checked here. `mayCapture` reads it, from every folder above a session's. */
  capture: boolean;
  /** Whether commit messages become memory. */
  history: boolean;
}

export const DEFAULT_SETTINGS: RepoSettings = { exclude: [], capture: true, history: true };

/** Most repos have no settings, and don't wait for their parser to load. */
export async function loadSettings(root: string): Promise<RepoSettings> {
  const path = join(root, SETTINGS_FILE);
  return existsSync(path) ? (await import('./settings-file')).readSettings(path) : DEFAULT_SETTINGS;
}
