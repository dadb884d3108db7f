import { type Command, Option } from 'commander';
import * as z from 'zod';
import { messageOf, validate } from '../../worker/core/errors';
import { TOOLS } from '../../worker/tools';
import type { Tool } from '../../worker/tools/tool';
import { ensureLink } from '../local/linking';
import { openWorkspace } from '../workspace';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';

type Property = z.core.JSONSchema.JSONSchema;

function flagOf(name: string, { type, title = '', description = title, enum: choices }: Property): Option {
  if (type === 'boolean') return new Option(`--${name}`, description);
  const flag = new Option(`--${name} <${type === 'array' ? 'values...' : 'value'}>`, description);
  if (choices) flag.choices(choices.map(String));
  return type === 'integer' || type === 'number' ? flag.argParser(Number) : flag;
}

async function runTool(tool: Tool, words: string[], command: Command): Promise<void> {
  const { json, project: chosenProject, sync, ...flags } = command.opts<CommonFlags & { sync?: boolean }>();
  const args = {
    ...flags,
    ...Object.fromEntries(words.map((word, index) => [word, command.processedArgs[index]])),
  };
  try {
    validate(tool.input, args, 'arguments');
  } catch (error) {
    command.error(`sheaf: ${messageOf(error)}`);
  }
  const workspace = await openWorkspace('.', chosenProject);
  if (sync) await ensureLink(workspace);
  const reply = await workspace.project.call(tool.name, { ...args, cwd: process.cwd() });
  print({ json }, reply, reply.text);
}

/** One command for each tool, made from its definition. */
export const tools: CommandDefinition = (program) => {
  for (const tool of TOOLS) {
    if (!tool.command) continue;
    const { name, words } = tool.command;
    const { properties = {}, required = [] } = z.toJSONSchema(tool.input, { io: 'input' });
    const command = addCommand(program, name, tool.description);
    for (const word of words) {
      const { type, description } = properties[word] as Property;
      const label = type === 'array' ? `${word}...` : word;
      command.argument(required.includes(word) ? `<${label}>` : `[${label}]`, description);
    }
    for (const [input, property] of Object.entries(properties)) {
      if (!words.includes(input)) command.addOption(flagOf(input, property as Property));
    }
    if (tool.readsCode) command.option('--no-sync', 'answer from the last snapshot');
    command.action(() => runTool(tool, words, command));
  }
};
