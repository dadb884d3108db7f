import { SheafError } from '../../worker/core/errors';
import type { Server } from '../client/connection';
import { createToken, listTokens } from '../client/tokens';
import { homePath, openHome } from '../home/home';
import { readEnrolment } from '../home/logins';
import { readOffFolders } from '../home/off';
import { findServer, usesRemote } from '../servers';
import { sendOffFolders } from '../servers/off-folders';
import { isOnPath, launcher, shellLine } from '../system/launcher';
import { HOSTS } from './agents';
import { changeTarget, type HostChange, hasChanged, isInstalled } from './changes';
import type { Host, Setup } from './host';
import {
  isSameTarget,
  partsOf,
  presentHosts,
  type Records,
  readRecords,
  saveRecords,
  type Target,
} from './records';
import { rememberSettings } from './remembered';
import { isVisibleToGit, projectRoot } from './sharing';

export interface InstallOptions {
  scope: 'user' | 'project';
  transport?: 'stdio' | 'http';
  project?: string;
  hooks: boolean;
  recall?: boolean;
  proxy?: boolean;
  dryRun?: boolean;
}

function chooseHosts(names: string[]): Host[] {
  const hosts = names.length > 0 ? HOSTS.filter(({ name }) => names.includes(name)) : presentHosts();
  if (hosts.length > 0) return hosts;
  const known = HOSTS.map(({ name }) => name).join(', ');
  throw new SheafError(
    'not_found',
    `Found no coding agent here. Name one: \`sheaf install HOST\`, with one of ${known}.`,
  );
}

function chooseTargets(names: string[], { scope }: InstallOptions): Target[] {
  const hosts = chooseHosts(names);
  if (scope === 'user') return hosts.map((host) => ({ host }));
  const root = projectRoot();
  if (!root) {
    throw new SheafError(
      'invalid',
      "This folder is no project. Go to a project's folder, or leave out --scope.",
    );
  }
  const unable = hosts.find(({ projectParts }) => !projectParts);
  if (unable && (names.length > 0 || hosts.every(({ projectParts }) => !projectParts))) {
    throw new SheafError('invalid', `${unable.title} has no settings for one project. Leave out --scope.`);
  }
  return hosts.filter(({ projectParts }) => projectParts).map((host) => ({ host, root }));
}

/** One token serves every host, so a second run finds nothing to change. */
async function ensureProxyUrl(server: Server, records: Records, dryRun = false): Promise<string> {
  let known = records.proxyTokens[server.url];
  if (!dryRun && !(known && (await listTokens(server)).some(({ id }) => id === known?.id))) {
    const { id, token } = await createToken(server, {
      self: true,
      role: 'proxy',
      label: 'sheaf install --proxy',
    });
    known = { id, token };
    records.proxyTokens[server.url] = known;
  }
  return `${server.url}/k/${known?.token ?? 'sheaf_new'}`;
}

/**
 * With the local server stdio serves better: it needs no token, starts the server after a reboot, and
 * links the folder that the agent works in. A server named by SHEAF_URL is reached by its URL.
 */
async function prepareSetup(
  options: InstallOptions,
  records: Records,
  root?: string,
  proxy?: Server,
): Promise<Setup> {
  const transport = options.transport ?? (process.env.SHEAF_URL ? 'http' : 'stdio');
  // A project's entry must name the server that its hooks and its link use.
  const server = transport === 'http' ? await findServer(root ? { root } : undefined) : undefined;
  const query = options.project ? `?project=${encodeURIComponent(options.project)}` : '';
  return {
    // A project's files are shared with people whose paths differ.
    launcher: options.scope === 'project' && isOnPath() ? ['sheaf'] : launcher(),
    flags: [
      ...(process.env.SHEAF_HOME ? ['--home', homePath()] : []),
      ...(options.project ? ['--project', options.project] : []),
    ],
    http: server && { url: `${server.url}/mcp${query}`, token: server.token },
    proxyUrl: proxy && (await ensureProxyUrl(proxy, records, options.dryRun)),
    hooks: options.hooks,
    // The proxy recalls on each prompt by itself.
    recall: Boolean(options.recall && !options.proxy),
    isShared: isVisibleToGit,
  };
}

function flagsOf({ scope, transport, project, hooks, recall, proxy }: InstallOptions): string[] {
  return [
    scope === 'project' && '--scope project',
    transport && `--transport ${transport}`,
    project && shellLine(['--project', project]),
    !hooks && '--no-hooks',
    recall && '--recall',
    proxy && '--proxy',
  ].filter((flag) => typeof flag === 'string');
}

function advice(target: Target, setup: Setup): string[] {
  const lines = [target.host.afterwards];
  if (target.root && setup.launcher[0] !== 'sheaf') {
    lines.push(
      'These files name paths of this machine. To share them, put `sheaf` on PATH and install again.',
    );
  }
  const here = setup.proxyUrl && !target.root && !process.env.SHEAF_URL ? projectRoot() : undefined;
  const team = here && readEnrolment(here);
  if (team && target.host.projectParts?.(here).some(({ what }) => what === 'proxy')) {
    lines.push(
      `This repo is enrolled with ${team}. To send its model calls there, also install with --scope project.`,
    );
  }
  return lines;
}

export async function installIn(names: string[], options: InstallOptions): Promise<HostChange[]> {
  const targets = chooseTargets(names, options);
  if (options.proxy && !targets.flatMap(partsOf).some(({ what }) => what === 'proxy')) {
    throw new SheafError(
      'invalid',
      '--proxy sets up claude-code, and codex for the user. For another agent, get a base URL with `sheaf token create --proxy-only`.',
    );
  }
  const dryRun = options.dryRun ?? false;
  if (!dryRun) openHome();
  const records = readRecords();
  const root = targets[0]?.root;
  // The user's settings hold for every repo, so only a project's may name the server that it is enrolled with.
  const proxy = options.proxy ? await findServer(root ? { root } : undefined) : undefined;
  const isRemote = root ? usesRemote({ root }) : Boolean(process.env.SHEAF_URL);
  if (proxy && isRemote && !dryRun && readOffFolders().length > 0)
    await sendOffFolders(proxy, { isLocal: false });
  const setup = await prepareSetup(options, records, root, proxy);
  const changes = targets.map((target) => {
    const change = changeTarget(target, (part, draft) => part.add(draft, setup), records, dryRun);
    const parts = partsOf(target)
      .filter(isInstalled)
      .map(({ what }) => what);
    records.installed = records.installed.filter((record) => !isSameTarget(record, target));
    if (parts.length > 0) {
      const proxyServer = isRemote && parts.includes('proxy') ? proxy?.url : undefined;
      records.installed.push({ host: target.host.name, root, parts, flags: flagsOf(options), proxyServer });
    }
    return hasChanged(change) ? { ...change, next: [...change.next, ...advice(target, setup)] } : change;
  });
  if (!dryRun) {
    saveRecords(records);
    rememberSettings();
  }
  return changes;
}
