import type { Command } from 'commander';
import { EXAMPLES } from '../../cli/commands/examples';
import { loadProgram } from '../../cli/commands/program';
import { page, table } from './markdown';

const COMMON = ['--json', '--project', '--verbose'];

/** The commands that the help lists, without `help` itself. */
function listedIn(parent: Command): Command[] {
  const visible = parent.createHelp().visibleCommands(parent);
  return parent.commands.filter((command) => visible.includes(command));
}

function sectionsOf(command: Command, parents: string[]): string[] {
  const path = [...parents, command.name()];
  if (command.commands.length > 0) return listedIn(command).flatMap((inner) => sectionsOf(inner, path));
  const help = command.createHelp();
  const flags = command.options.filter(({ long = '', hidden }) => !hidden && !COMMON.includes(long));
  const rows = flags.map((flag) => [`\`${flag.flags}\``, help.optionDescription(flag)]);
  const examples = (EXAMPLES[path.join(' ')] ?? []).map((example) => `sheaf ${example}`);
  return [
    `## ${path.join(' ')}`,
    `\`sheaf ${[...path, command.usage().replace('[options]', '')].join(' ').replace(/ +/g, ' ').trim()}\`: ${command.description()}`,
    rows.length > 0 ? table(['Flag', 'Meaning'], rows) : '',
    examples.length > 0 ? ['```sh', ...examples, '```'].join('\n') : '',
  ];
}

export async function commandsPage(): Promise<string> {
  const program = await loadProgram();
  return page('Commands', 'cli/commands', [
    'Every command takes `--json`, `--project NAME` and `--verbose`, which shows where an error came from. The exit status is 0 for an answer, an empty one too, 1 for a failure and 2 for wrong usage.',
    ...listedIn(program).flatMap((command) => sectionsOf(command, [])),
  ]);
}
