import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { SheafError } from '../../worker/core/errors';
import type { Server } from '../client/connection';
import { fetchNames } from '../client/names';
import { ProjectClient } from '../client/project';
import { listProjects } from '../client/transfer';
import { exportLines } from '../transfer/export-file';
import { writeWhole } from '../transfer/write-whole';
import { addCommand, counted, print } from './command';
import { addServerFlags, chooseServer, type ServerFlags } from './server-choice';

async function resolveName(server: Server, name: string, known: string[]): Promise<string> {
  if (known.includes(name)) return name;
  return fetchNames(new ProjectClient(server, name)).then(
    ({ project }) => project,
    () => name,
  );
}

async function runExport(flags: ServerFlags & { output?: string }): Promise<void> {
  const server = await chooseServer(flags);
  const known = await listProjects(server);
  const chosen = flags.project && (await resolveName(server, flags.project, known));
  if (chosen && !known.includes(chosen)) {
    throw new SheafError(
      'not_found',
      `There is no project "${flags.project}". \`sheaf project list\` names them.`,
    );
  }
  const projects = chosen ? [chosen] : known;
  const lines = exportLines(server, projects);
  if (!flags.output) return pipeline(lines, process.stdout, { end: false });
  await writeWhole(flags.output, lines);
  print(
    flags,
    { file: flags.output, projects },
    `Wrote ${counted(projects.length, 'project')} to ${flags.output}.`,
  );
}

export function addExportMemory(group: Command): void {
  const description = 'all the memory that you can read as JSON lines, of every project or of --project';
  addServerFlags(addCommand(group, 'memory', description))
    .option('-o, --output <file>', 'write to this file in place of stdout')
    .action(runExport);
}
