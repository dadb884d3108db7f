import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { counted } from '../../worker/core/counts';
import { noSuchProject } from '../../worker/core/project-names';
import type { Server } from '../client/connection';
import { fetchNames } from '../client/names';
import { ProjectClient } from '../client/project';
import { type Destination, listEverything, listProjects } from '../client/transfer';
import { exportLines } from '../transfer/export-file';
import { writeWhole } from '../transfer/write-whole';
import { addCommand, print } from './command';
import { addServerFlags, chooseServer, type ServerFlags } from './server-choice';

interface Flags extends ServerFlags {
  output?: string;
  everything?: boolean;
}

const LEFT_OUT =
  "Left out: other people's and end users' passages, private summaries and sessions, pins to sessions, and other spaces. The server's owner gets those with --everything.";
const LEFT_OUT_OF_EVERYTHING =
  "Left out: tokens, the proxy's past insertions, and code and commits, which the next sync sends. Keep the file private: it holds everybody's words.";

async function resolveName(server: Server, name: string, known: string[]): Promise<string> {
  if (known.includes(name)) return name;
  return fetchNames(new ProjectClient(server, name)).then(
    ({ project }) => project,
    () => name,
  );
}

async function choosePlaces(server: Server, { project, everything }: Flags): Promise<Destination[]> {
  if (everything) return listEverything(server);
  const known = await listProjects(server);
  if (!project) return known.map((name) => ({ project: name }));
  const chosen = await resolveName(server, project, known);
  if (known.includes(chosen)) return [{ project: chosen }];
  throw noSuchProject(project);
}

async function runExport(flags: Flags): Promise<void> {
  const server = await chooseServer(flags);
  const places = await choosePlaces(server, flags);
  const leftOut = flags.everything ? LEFT_OUT_OF_EVERYTHING : LEFT_OUT;
  const lines = exportLines(server, places);
  if (!flags.output) {
    await pipeline(lines, process.stdout, { end: false });
    return console.error(`sheaf: ${leftOut}`);
  }
  await writeWhole(flags.output, lines);
  const projects = places.map(({ project }) => project);
  const spaces = [...new Set(places.flatMap(({ space }) => space ?? []))];
  const where = flags.everything ? ` of ${counted(spaces.length, 'space')}` : '';
  print(
    flags,
    { file: flags.output, projects, ...(flags.everything && { spaces }), leftOut },
    `Wrote ${counted(projects.length, 'project')}${where} to ${flags.output}.\n${leftOut}`,
  );
}

export function addExportMemory(group: Command): void {
  const description = 'all the memory that you can read as JSON lines, of every project or of --project';
  const everything = new Option('--everything', "as the server's owner: every space, with everybody's words");
  addServerFlags(addCommand(group, 'memory', description))
    .addOption(everything.conflicts('project'))
    .option('-o, --output <file>', 'write to this file in place of stdout')
    .action(runExport);
}
