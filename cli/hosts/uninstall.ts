import { existsSync } from 'node:fs';
import { revokeToken } from '../client/tokens';
import { homePath } from '../home/home';
import { resolveNamedServer } from '../servers';
import { changeTarget, type Edit, errorsIn, type HostChange, heldIn } from './changes';
import {
  isSameTarget,
  partsOf,
  possibleTargets,
  type Records,
  readRecords,
  saveRecords,
  type Target,
} from './records';
import { projectRoot } from './sharing';

export interface UninstallOptions {
  scope?: 'user' | 'project';
  dryRun?: boolean;
}

/** No file holds the token any more, so a server that can't be reached is no reason to stop. */
async function revokeProxyTokens(records: Records): Promise<void> {
  for (const [url, { id }] of Object.entries(records.proxyTokens)) {
    const revoked = resolveNamedServer(url).then((server) => revokeToken(server, id));
    if (await revoked.catch(() => undefined)) delete records.proxyTokens[url];
  }
}

/** Removes Sheaf's entries from the named hosts, or from all. Returns only those that held any. */
export async function uninstallFrom(
  names: string[],
  { scope, dryRun = false }: UninstallOptions,
): Promise<HostChange[]> {
  const records = readRecords();
  const here = projectRoot();
  const isChosen = ({ host, root }: Target): boolean =>
    (names.length === 0 || names.includes(host.name)) &&
    (scope === undefined || (scope === 'user' ? root === undefined : root !== undefined && root === here));
  const isRecorded = (target: Target): boolean =>
    records.installed.some((record) => isSameTarget(record, target));

  const targets = possibleTargets(records, here);
  // Several hosts read one AGENTS.md, and its passage goes with the last of them.
  const stillRead = targets.filter((target) => isRecorded(target) && !isChosen(target)).flatMap(partsOf);
  const remove: Edit = (part, draft) => {
    if (heldIn(draft, [part]).length > 0 && !stillRead.some(({ file }) => file === part.file)) {
      part.remove(draft);
    }
    return [];
  };

  const changes = targets.filter(isChosen).map((target) => {
    const change = changeTarget(target, remove, records, dryRun);
    if (errorsIn([change]).length === 0) {
      records.installed = records.installed.filter((record) => !isSameTarget(record, target));
    }
    return { ...change, files: change.files.filter(({ outcome }) => outcome !== 'unchanged') };
  });
  if (!dryRun && existsSync(homePath('format'))) {
    if (records.installed.length === 0) await revokeProxyTokens(records);
    saveRecords(records);
  }
  return changes.filter(({ files }) => files.length > 0);
}
