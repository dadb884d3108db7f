import { Option } from 'commander';
import { addCommand, type CommandDefinition, type CommonFlags } from './command';

interface Flags extends CommonFlags {
  home?: string;
  allowEdit?: boolean;
}

export function homeOption(): Option {
  return new Option('--home <folder>', 'use this data folder, as SHEAF_HOME does');
}

export const mcp: CommandDefinition = (program) => {
  addCommand(program, 'mcp [dir]', 'serve the tools over stdio, starting and syncing what they need')
    .option('--allow-edit', 'offer the edit tool, which writes to the checkout')
    .addOption(homeOption())
    .action(async (folder: string | undefined, { home, project, allowEdit }: Flags) => {
      const { recallSettings } = await import('../hosts/remembered');
      recallSettings(home);
      const { serveOnStdio } = await import('../stdio/server');
      serveOnStdio({ folder, project, allowEdit: allowEdit ?? false });
    });
};
