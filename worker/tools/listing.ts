import * as z from 'zod';
import { instructions } from '../core/instructions';
import { TOOLS } from './index';

type Schema = z.core.JSONSchema.JSONSchema;

type Property = { type: string };

interface ListedTool {
  name: string;
  description: string;
  inputSchema: { type: 'object'; properties?: Record<string, Property> };
  annotations?: { readOnlyHint: true };
}

/** What an MCP server tells a client about Sheaf. */
export interface Offer {
  instructions: string;
  tools: ListedTool[];
}

/** Only what helps a model to write a call. Limits are checked on the call, whose error names them. */
function essentials({ type, enum: choices, description, items, properties, required }: Schema): Schema {
  const shown = Object.entries(properties ?? {}).filter(([, property]) => !(property as Schema).unlisted);
  const kept = shown.map(([name, property]) => [name, essentials(property as Schema)]);
  return {
    type,
    ...(choices && { enum: choices }),
    // An input that the instructions explain has a `title`, for the command's help and the reference.
    ...(description && { description }),
    ...(items && { items: essentials(items as Schema) }),
    ...(properties && { properties: Object.fromEntries(kept) }),
    ...(required?.length && { required }),
  };
}

const offers = new Map<boolean, Offer>();

const BRANCH = 'To ask about another branch than the one that a reply names, give branch:"name".';

/** An offer for someone with no link, whose folder can't say which branch they mean. */
export function withBranch({ instructions, tools }: Offer): Offer {
  const takers = TOOLS.filter(({ readsCode, readOnly }) => readsCode && readOnly).map(({ name }) => name);
  const adding = ({ properties, ...schema }: ListedTool['inputSchema']): ListedTool['inputSchema'] => ({
    ...schema,
    properties: { ...properties, branch: { type: 'string' } },
  });
  return {
    instructions: `${instructions}\n${BRANCH}`,
    tools: tools.map((tool) =>
      takers.includes(tool.name) ? { ...tool, inputSchema: adding(tool.inputSchema) } : tool,
    ),
  };
}

/** The offer, with or without editing. Calls aren't checked against it, so they may have unlisted arguments. */
export function offerOf({ editing }: { editing: boolean }): Offer {
  const offer = offers.get(editing) ?? {
    instructions: instructions({ editing }),
    tools: TOOLS.filter(({ listed }) => listed !== 'never' && (listed !== 'when editing' || editing)).map(
      ({ name, description, input, readOnly }) => ({
        name,
        description,
        inputSchema: essentials(z.toJSONSchema(input, { io: 'input' })) as { type: 'object' },
        ...(readOnly && { annotations: { readOnlyHint: true as const } }),
      }),
    ),
  };
  offers.set(editing, offer);
  return offer;
}
