import { openAndFlush } from '../capture/flush';
import { Syncer, type SyncReport } from '../checkout/sync';
import { whoAmI } from '../client/tokens';
import { mayIndex } from '../home/places';
import { findTokenFile, usesRemote } from '../servers';
import { isOnPath, typedName } from '../system/launcher';
import { packageFile } from '../system/package-files';
import { paint } from '../system/terminal/colour';
import type { Workspace } from '../workspace';
import { ensureLink } from '../workspace/linking';
import { addCommand, type CommandDefinition, print } from './command';
import { addEnrolmentFlags, applyEnrolment, type ServerFlags } from './server-choice';
import { describeSync, syncShowingProgress } from './sync';

interface Flags extends ServerFlags {
  allowEdit?: boolean;
}

const NEXT: [command: string, purpose: string][] = [
  ['install', 'set up your coding agents'],
  ['context "a task"', 'see where to start on it'],
  ['graph callers NAME', 'see who calls a function'],
  ['open', 'open the dashboard, signed in'],
  ['stop', 'stop everything'],
];

function describeNext(): string {
  const lines = NEXT.map(
    ([command, purpose]) => `  ${typedName()} ${command.padEnd(19)} ${paint('dim', `# ${purpose}`)}`,
  );
  const shortcut = isOnPath() ? [] : ['', `To type only \`sheaf\`, run \`npm link\` in ${packageFile()}.`];
  return [paint('bold', 'Next:'), ...lines, ...shortcut].join('\n');
}

/** Why `up` can't index this folder, or nothing if it can. */
async function findObstacle({ checkout, project }: Workspace, folder?: string): Promise<string | undefined> {
  if (!mayIndex(checkout.root, folder)) {
    return `${checkout.root} holds more than a project, so it is not indexed. Name the code's folder: ${typedName()} up DIR`;
  }
  const isReader = usesRemote(checkout) && (await whoAmI(project.server)).role === 'reader';
  return isReader ? "This token only reads, so answers come from a teammate's snapshot." : undefined;
}

async function syncAndLink(workspace: Workspace, flags: Flags): Promise<SyncReport> {
  const report = await syncShowingProgress(new Syncer(workspace.checkout, workspace.project));
  await ensureLink(workspace, flags);
  return report;
}

async function runUp(folder: string | undefined, flags: Flags): Promise<void> {
  await applyEnrolment(folder ?? '.', flags);
  const workspace = await openAndFlush(folder ?? '.', flags.project);
  const { project } = workspace;
  const obstacle = await findObstacle(workspace, folder);
  const report = obstacle ? null : await syncAndLink(workspace, flags);

  const { url } = project.server;
  const mcpUrl = `${url}/mcp?project=${encodeURIComponent(project.name)}`;
  const dashboardUrl = `${url}/`;
  const tokenFile = findTokenFile(project.server);
  const text = `${report ? describeSync(report) : obstacle}

  Dashboard  ${dashboardUrl}
  MCP        ${mcpUrl}
             with the header Authorization: Bearer TOKEN
  Proxy      ${url} for Anthropic, ${url}/v1 for OpenAI
             with the headers X-Sheaf-Token: TOKEN and X-Sheaf-Project: ${project.name}
  TOKEN      is in ${tokenFile ?? 'SHEAF_TOKEN'}

${describeNext()}`;
  print(
    flags,
    { project: project.name, url, mcpUrl, proxyUrl: url, dashboardUrl, tokenFile, sync: report },
    text,
  );
}

export const up: CommandDefinition = (program) => {
  addEnrolmentFlags(addCommand(program, 'up [dir]', 'start the server, sync a folder and keep it linked'))
    .option('--allow-edit', 'let the edit tool write to this checkout')
    .action(runUp);
};
