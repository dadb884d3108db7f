import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { listWaitingCaptures } from '../capture/spool';
import { parsedUrl } from '../client/address';
import { fetchLiveness } from '../client/health';
import { homePath } from '../home/home';
import { heldIn } from '../hosts/changes';
import { Draft } from '../hosts/files/draft';
import type { HostPart } from '../hosts/host';
import {
  isSameTarget,
  partsOf,
  possibleTargets,
  presentHosts,
  type Records,
  readRecords,
  type Target,
} from '../hosts/records';
import { projectRoot } from '../hosts/sharing';
import { findOnPath } from '../system/launcher';
import { type Finding, failed, failure, ok, warning } from './finding';

const RECENT_MS = 24 * 3600 * 1000;
const REACH_MS = 5000;

/** The program or script of an installed command that is no longer there. */
function findMissingPath([program = '', script = '']: string[]): string | undefined {
  if (!(isAbsolute(program) ? existsSync(program) : findOnPath(program))) return program;
  return isAbsolute(script) && !existsSync(script) ? script : undefined;
}

async function probeServer(url: string): Promise<boolean> {
  try {
    return (await fetchLiveness(new URL(url).origin, AbortSignal.timeout(REACH_MS))).service === 'sheaf';
  } catch {
    return false;
  }
}

/** What is wrong with an installed part. Only the origin of a URL is shown, since its path may hold a token. */
async function findFault({
  command,
  url,
}: {
  command?: string[];
  url?: string;
}): Promise<string | undefined> {
  const missing = command && findMissingPath(command);
  if (missing !== undefined) return `runs ${missing || 'nothing'}, which is not there`;
  if (!url || (await probeServer(url))) return undefined;
  return `points at ${parsedUrl(url)?.origin ?? 'no valid URL'}, where no Sheaf answers`;
}

async function checkPart(target: Target, part: HostPart, records: Records): Promise<Finding | undefined> {
  const { host, root } = target;
  const record = records.installed.find((candidate) => isSameTarget(candidate, target));
  const check = part.what === 'hooks' ? 'hooks' : 'hosts';
  const again = `Run \`sheaf install ${[host.name, ...(record?.flags ?? (root ? ['--scope project'] : []))].join(' ')}\`.`;
  const subject = `${host.title}: ${part.what} in ${part.file}`;
  try {
    const draft = new Draft(part.file);
    const found = heldIn(draft, [part]).length > 0 ? part.find(draft) : undefined;
    if (!found) {
      return record?.parts.includes(part.what) ? failed(check, `${subject} is gone.`, again) : undefined;
    }
    const fault = found.fault ?? (await findFault(found));
    if (fault) {
      return failed(check, `${subject} ${fault}.`, found.url ? `Start that server, or: ${again}` : again);
    }
    const obstacle = part.what === 'hooks' ? host.obstacle?.(root) : undefined;
    if (obstacle) return failed(check, `${host.title}: ${obstacle.fault}.`, obstacle.fix);
    return part.what === 'instructions' ? undefined : ok(check, subject);
  } catch (error) {
    return failure(check, error, `Check that ${part.file} can be read.`);
  }
}

function checkCaptures(): Finding[] {
  const path = homePath('logs', 'hooks.log');
  const last = existsSync(path) ? (readFileSync(path, 'utf8').trimEnd().split('\n').at(-1) ?? '') : '';
  const [, time = '', problem] = /^(\S+) (.*)$/.exec(last) ?? [];
  const waiting = listWaitingCaptures().length;
  const findings: Finding[] = [];
  if (Date.now() - Date.parse(time) < RECENT_MS) {
    findings.push(
      warning(
        'hooks',
        `At ${time} a hook reported: ${problem}`,
        `See ${path}, and delete it once that is put right.`,
      ),
    );
  }
  if (waiting > 0) {
    findings.push(
      warning('hooks', `Captures that wait for their server: ${waiting}.`, 'Run `sheaf up` to send them.'),
    );
  }
  return findings;
}

/** The entries and hooks of each agent, for the user and for this project. */
export async function* checkHosts(): AsyncGenerator<Finding> {
  const records = readRecords();
  const here = projectRoot();
  const targets = possibleTargets(records, here).filter(({ root }) => root === undefined || root === here);
  const seen = new Set<string>();
  const checks = new Set<string>();
  for (const target of targets) {
    const findings = await Promise.all(partsOf(target).map((part) => checkPart(target, part, records)));
    for (const finding of findings.filter((found) => found !== undefined)) {
      seen.add(target.host.name);
      checks.add(finding.check);
      yield finding;
    }
  }
  const without = presentHosts().filter(({ name }) => !seen.has(name));
  for (const { name, title } of without) {
    yield warning('hosts', `${title} has no entry for Sheaf.`, `Run \`sheaf install ${name}\`.`);
  }
  if (seen.size + without.length === 0) {
    yield warning('hosts', 'No coding agent was found.', 'Name yours: `sheaf install HOST`.');
  }
  if (!checks.has('hooks')) {
    yield warning(
      'hooks',
      'None are installed, so no session is captured.',
      'With Claude Code or Codex, run `sheaf install`.',
    );
  }
  yield* checkCaptures();
}
