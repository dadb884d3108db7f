import { McpServer } from '@modelcontextprotocol/server';
import { createMcpHandler } from 'agents/mcp/server';
import type { Context } from 'hono';
import * as z from 'zod';
import { VERSION } from '../core/version';
import { callTool } from '../tool-call';
import { TOOLS } from '../tools';
import { failureOf } from './failure';
import { type App, bodyJson, hintsOf } from './request';

/** What `tools/list` shows, made once. `callTool` does the checking, so the unlisted arguments get through. */
const LISTED = TOOLS.map(({ name, description, input, readOnly }) => {
  const { $schema, ...inputSchema } = z.toJSONSchema(input, { io: 'input' });
  return {
    name,
    description,
    inputSchema: inputSchema as { type: 'object' },
    annotations: { readOnlyHint: readOnly },
  };
});

function serverFor(context: Context<App>): McpServer {
  const mcp = new McpServer({ name: 'sheaf', version: VERSION });
  mcp.server.registerCapabilities({ tools: {} });
  mcp.server.setRequestHandler('tools/list', () => ({ tools: LISTED }));
  mcp.server.setRequestHandler('tools/call', async ({ params }) => {
    try {
      const reply = await callTool(
        context.env,
        context.get('caller'),
        hintsOf(context),
        params.name,
        params.arguments ?? {},
      );
      // Text only: given structuredContent, clients drop the text.
      return { content: [{ type: 'text', text: reply.text }] };
    } catch (error) {
      return { content: [{ type: 'text', text: failureOf(error).message }], isError: true };
    }
  });
  return mcp;
}

export async function serveMcp(context: Context<App>): Promise<Response> {
  const parsedBody = context.req.method === 'POST' ? await bodyJson(context, z.unknown()) : undefined;
  return createMcpHandler(() => serverFor(context)).fetch(context.req.raw, { parsedBody });
}
