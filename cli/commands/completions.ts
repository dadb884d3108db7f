import { Argument } from 'commander';
import { complete, SCRIPTS, SHELLS, type Shell } from '../system/terminal/completions';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';

export const completions: CommandDefinition = (program) => {
  addCommand(program, 'completions', 'print the script that lets a shell complete commands and flags')
    .addArgument(new Argument('<shell>', 'whose script to print').choices(SHELLS))
    .action((shell: Shell, flags: CommonFlags) =>
      print(flags, { shell, script: SCRIPTS[shell] }, SCRIPTS[shell]),
    );

  program.command('__complete [words...]', { hidden: true }).action((words: string[]) => {
    for (const offer of complete(program, words)) console.log(offer);
  });
};
