import type { CommandDefinition } from './command';
import { addExportGraph } from './export-graph';
import { addExportMemory } from './export-memory';

export const exportGroup: CommandDefinition = (program) => {
  const group = program.command('export').description('write out what Sheaf holds');
  addExportGraph(group);
  addExportMemory(group);
};
