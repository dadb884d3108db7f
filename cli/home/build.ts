import { statSync } from 'node:fs';
import { compareVersions } from 'compare-versions';
import { VERSION } from '../../worker/core/version';
import { MAIN_SCRIPT } from '../system/package-files';

/** Which Sheaf a process runs. */
export interface Build {
  version: string;
  script: string;
  /** When the script was written. It tells two builds of one clone apart. */
  builtAt: number;
}

export const THIS_BUILD: Build = {
  version: VERSION,
  script: MAIN_SCRIPT,
  builtAt: statSync(MAIN_SCRIPT, { throwIfNoEntry: false })?.mtimeMs ?? 0,
};

/** Two copies of one version are never older than each other, or each would keep replacing the other. */
export function isOlder(running: Build, ours: Build = THIS_BUILD): boolean {
  const order = compareVersions(running.version, ours.version);
  return order === 0 ? running.script === ours.script && running.builtAt < ours.builtAt : order < 0;
}
