import * as z from 'zod';
import { TOOLS } from '../../worker/tools';
import type { Tool } from '../../worker/tools/tool';
import { page, table } from './markdown';

type Schema = z.core.JSONSchema.JSONSchema;

function typeOf({ type, enum: choices, items, anyOf }: Schema): string {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ');
  if (anyOf) return anyOf.map(typeOf).join(' or ');
  return type === 'array' ? `list of ${typeOf(items as Schema)}` : String(type ?? 'any');
}

function rowsOf({ properties = {}, required = [] }: Schema, prefix = ''): string[][] {
  return Object.entries(properties as Record<string, Schema>).flatMap(([name, property]) => {
    const fallback = property.default === undefined ? '' : `\`${property.default}\``;
    const row = [
      `\`${prefix}${name}\``,
      typeOf(property),
      required.includes(name) ? 'required' : fallback,
      property.title ?? property.description ?? '',
    ];
    return [row, ...rowsOf((property.items ?? {}) as Schema, `${name}[].`)];
  });
}

function sectionOf({ name, description, input, command, listed }: Tool): string[] {
  const notes = [
    description,
    command && `As a command: \`sheaf ${command.name}\`.`,
    listed &&
      (listed === 'never'
        ? 'Not listed over MCP.'
        : 'Listed only where a checkout is linked with `--allow-edit`.'),
  ];
  const rows = rowsOf(z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' }));
  return [
    `## ${name}`,
    notes.filter(Boolean).join(' '),
    table(['Argument', 'Type', 'Default', 'Meaning'], rows),
  ];
}

export function toolsPage(): string {
  return page('Tools', 'worker/tools', [
    'Each is an MCP tool, `POST /api/projects/{project}/tools/{tool}` and a method of the [library](../library.md). All also take `cwd` and `session`, which hooks fill in.',
    ...TOOLS.flatMap(sectionOf),
  ]);
}
