import type { CommandDefinition } from './command';
import { addExportMemory } from './export-memory';

export const exportGroup: CommandDefinition = (program) => {
  const group = program.command('export').description('write out what Sheaf holds');
  addExportMemory(group);
};
