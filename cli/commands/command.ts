import type { Command } from 'commander';

/** Adds one command to the program. What only its action needs is imported there, to keep start-up quick. */
export type CommandDefinition = (program: Command) => void;

/** The flags that every command takes. */
export interface CommonFlags {
  json?: boolean;
  project?: string;
}

export function addCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--json', 'print JSON')
    .option('--project <name>', "use this project in place of the folder's")
    .option('--verbose', 'show where an error came from');
}

/** Prints `data` under `--json`, and `text` otherwise. */
export function print({ json }: CommonFlags, data: unknown, text: string): void {
  console.log(json ? JSON.stringify(data) : text);
}
