import { type Command, Option } from 'commander';
import * as z from 'zod';
import { messageOf, validate } from '../../worker/core/errors';
import { TOOLS } from '../../worker/tools';
import type { Tool, ToolReply } from '../../worker/tools/tool';
import { openAndFlush } from '../capture/flush';
import { headersOf } from '../client/origin';
import { FAILURE } from '../system/terminal/failure';
import type { Workspace } from '../workspace';
import { ensureLink } from '../workspace/linking';
import { refuseIfOnlyAtLogin } from '../workspace/no-clone';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';
import { readJsonList, withPathsFromRoot } from './tool-arguments';

type Property = z.core.JSONSchema.JSONSchema;

function isObjectList({ items }: Property): boolean {
  return (items as Property | undefined)?.type === 'object';
}

/** An input with `bare` in its metadata takes that value when its flag stands alone. */
function flagOf(name: string, property: Property): Option {
  const { type, title = '', description = title, enum: choices, bare } = property;
  const long = `--${name.replaceAll('_', '-')}`;
  if (type === 'boolean') return new Option(long, description);
  if (bare !== undefined) return new Option(`${long} [value]`, description).preset(bare).argParser(Number);
  const flag = new Option(`${long} <${type === 'array' ? 'values...' : 'value'}>`, description);
  if (choices) flag.choices(choices.map(String));
  return type === 'integer' || type === 'number' ? flag.argParser(Number) : flag;
}

async function readArguments(
  properties: Record<string, Property>,
  words: string[],
  command: Command,
): Promise<Record<string, unknown>> {
  const args: Record<string, unknown> = {};
  for (const [name, property] of Object.entries(properties)) {
    const word = command.processedArgs[words.indexOf(name)];
    if (!words.includes(name)) args[name] = command.getOptionValue(flagOf(name, property).attributeName());
    else args[name] = isObjectList(property) ? await readJsonList(name, word) : word;
  }
  return args;
}

async function callTool(tool: Tool, args: object, workspace: Workspace, syncs: boolean): Promise<ToolReply> {
  if (syncs && tool.name === 'review') {
    const reply = await (await import('../link/review')).reviewUnlinked(workspace, args);
    if (reply) return reply;
  }
  if (syncs && tool.readsCode) await ensureLink(workspace);
  return workspace.project.call(tool.name, args, headersOf({ checkout: workspace.checkout.id }));
}

async function runTool(tool: Tool, properties: Record<string, Property>, command: Command): Promise<void> {
  const {
    json,
    project: chosenProject,
    sync,
    branch,
  } = command.opts<CommonFlags & { sync?: boolean; branch?: string }>();
  const { words = [], paths = [], gate } = tool.command ?? {};
  let args: Record<string, unknown>;
  try {
    args = await readArguments(properties, words, command);
    validate(tool.input, args, 'arguments');
  } catch (error) {
    command.error(`sheaf: ${messageOf(error)}`);
  }
  // A review's task is not worth a download on a machine that is about to be thrown away.
  if (tool.name === 'review' && process.env.CI) process.env.SHEAF_EMBEDDING_MODEL ||= 'none';
  const workspace = await openAndFlush('.', chosenProject);
  await refuseIfOnlyAtLogin(workspace);
  for (const name of paths) args[name] = withPathsFromRoot(args[name], workspace.checkout.root);
  const located = { ...args, cwd: process.cwd(), ...(branch && { branch }) };
  const reply = await callTool(tool, located, workspace, Boolean(sync));
  print({ json }, reply, reply.text);
  const { failOn } = command.opts<{ failOn?: string }>();
  if (
    gate &&
    failOn &&
    gate.levels.slice(0, gate.levels.indexOf(failOn) + 1).includes(gate.levelOf(reply.data))
  )
    process.exitCode = FAILURE;
}

const FREE_TEXTS = ['query', 'task', 'text', 'notes'];

/** One command for each tool, made from its definition. */
export const tools: CommandDefinition = (program) => {
  for (const tool of TOOLS) {
    if (!tool.command) continue;
    const { name, words, gate } = tool.command;
    const { properties = {}, required = [] } = z.toJSONSchema(tool.input, { io: 'input' });
    const command = addCommand(program, name, tool.description);
    for (const word of words) {
      const property = properties[word] as Property;
      const { type, title, description = title } = property;
      const label = type === 'array' && !isObjectList(property) ? `${word}...` : word;
      const isRequired = required.includes(word) && !isObjectList(property);
      command.argument(isRequired ? `<${label}>` : `[${label}]`, description);
    }
    // So that `sheaf search --force` looks for that text, and `sheaf remember "- a list"` saves it.
    if (words.some((word) => FREE_TEXTS.includes(word))) command.allowUnknownOption();
    for (const [input, property] of Object.entries(properties)) {
      if (!words.includes(input)) command.addOption(flagOf(input, property as Property));
      if ((property as Property).type === 'boolean') {
        command.addOption(new Option(`--no-${input}`).hideHelp());
      }
    }
    if (gate) command.addOption(new Option('--fail-on <level>', gate.description).choices(gate.levels));
    if (tool.readsCode && tool.readOnly) command.option('--branch <name>', 'answer from this branch');
    // Every query takes it, so that a script need not know which of them read code.
    command.addOption(new Option('--no-sync', 'answer from the last snapshot').hideHelp(!tool.readsCode));
    command.action(() => runTool(tool, properties as Record<string, Property>, command));
  }
};
