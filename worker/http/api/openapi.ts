import * as z from 'zod';
import { needOfTool } from '../../access/permissions';
import type { Need } from '../../core/access';
import { STATUS } from '../../core/errors';
import { VERSION } from '../../core/version';
import { TOOLS } from '../../tools';
import { needOfRoute, type Route } from './route';

type Json = Record<string, unknown>;
type Described = Pick<Route, 'method' | 'path' | 'summary' | 'body' | 'query' | 'returns' | 'lines'> & {
  need: Need;
};

const Failure = z.object({
  type: z.literal('error'),
  error: z.object({
    type: z.enum(Object.keys(STATUS)),
    message: z.string().describe('The cause, and then the next step.'),
  }),
});

const ToolReply = z.object({
  project: z.string(),
  text: z.string().describe('What a model reads.'),
  data: z.unknown().describe('The same answer for programs.'),
});

function schemaOf(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}

const asJson = (schema: unknown): Json => ({ 'application/json': { schema } });

function parametersOf({ path, query }: Described): Json[] {
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => {
    return { name, in: 'path', required: true, schema: { type: 'string' } };
  });
  const { properties = {}, required = [] } = query ? schemaOf(query, 'input') : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => {
    return { name, in: 'query', required: required.includes(name), schema };
  });
  return [...inPath, ...inQuery];
}

function requestBodyOf({ body, lines }: Described): Json | undefined {
  if (body) return { required: true, content: asJson(schemaOf(body, 'input')) };
  return lines ? { required: true, content: { 'text/plain': { schema: { type: 'string' } } } } : undefined;
}

function operationOf(route: Described): Json {
  const { method, path, summary, need, returns } = route;
  return {
    operationId: method.toLowerCase() + path.replace(/\W+/g, '_'),
    summary,
    'x-sheaf-needs': need,
    parameters: parametersOf(route),
    requestBody: requestBodyOf(route),
    responses: {
      200: { description: 'Done.', content: returns && asJson(schemaOf(returns, 'output')) },
      default: {
        description: 'Refused or failed.',
        content: asJson({ $ref: '#/components/schemas/Failure' }),
      },
    },
  };
}

/** The API in OpenAPI 3.1, made from the schemas that validate it. */
export function describeApi(routes: Route[]): Json {
  const tools = TOOLS.map((tool): Described => {
    const path = `/projects/:project/tools/${tool.name}`;
    const need = needOfTool(tool);
    return { method: 'POST', path, summary: tool.description, need, body: tool.input, returns: ToolReply };
  });
  const paths: Record<string, Json> = {};
  for (const route of [...routes.map((each) => ({ ...each, need: needOfRoute(each) })), ...tools]) {
    const path = `/api${route.path.replace(/:(\w+)(\{[^}]*\})?/g, '{$1}')}`;
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Sheaf', version: VERSION },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: { Failure: schemaOf(Failure, 'output') },
    },
  };
}
