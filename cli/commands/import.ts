import { counted } from '../../worker/core/counts';
import { importFile } from '../transfer/import';
import { addCommand, type CommandDefinition, print } from './command';
import { addServerFlags, chooseServer, type ServerFlags } from './server-choice';

async function runImport(file: string, flags: ServerFlags): Promise<void> {
  const server = await chooseServer(flags);
  const imported = await importFile(server, file, flags.project);
  const { records, stored, projects, complete } = imported;
  if (!complete) {
    console.error(`sheaf: ${file} has no last line of an export, so it may have been cut short.`);
  }
  const text = `Imported ${counted(records, 'record')} of ${counted(projects.length, 'project')} to ${server.url}: ${counted(stored, 'new memory record')}.`;
  print(flags, { url: server.url, ...imported }, text);
}

export const importMemory: CommandDefinition = (program) => {
  const description = 'add an export or a backup to memory; what is already there stays as it is';
  addServerFlags(addCommand(program, 'import <file>', description)).action(runImport);
};
