import { addCommand, type CommandDefinition } from './command';
import { homeOption } from './mcp';

/** Only for help and completions: main.ts runs a hook before any of this is loaded. */
export const hook: CommandDefinition = (program) => {
  addCommand(program, 'hook', "handle an agent's hook event, given as JSON on stdin; always exits 0")
    .option('--host <name>', 'the agent that calls: claude-code or codex')
    .option('--link', 'before a tool call, also make sure that its folder is linked')
    .addOption(homeOption());
};
