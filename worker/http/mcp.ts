import { McpServer } from '@modelcontextprotocol/server';
import { createMcpHandler } from 'agents/mcp/server';
import type { Context } from 'hono';
import * as z from 'zod';
import { VERSION } from '../core/version';
import { callTool } from '../service/tool-call';
import { chooseOffer } from '../service/tool-offer';
import { type Offer, offerOf } from '../tools/listing';
import { failureOf } from './failure';
import { withMeta } from './mcp-hints';
import { allowedOriginHosts } from './mcp-origins';
import { type App, bodyJson, hintsOf } from './request';

const ToolCall = z.object({ method: z.literal('tools/call') });

function serverFor(context: Context<App>, { instructions, tools }: Offer): McpServer {
  const mcp = new McpServer({ name: 'sheaf', version: VERSION }, { instructions });
  mcp.server.registerCapabilities({ tools: {} });
  mcp.server.setRequestHandler('tools/list', () => ({ tools }));
  mcp.server.setRequestHandler('tools/call', async ({ params }) => {
    try {
      const reply = await callTool(
        context.env,
        context.get('caller'),
        withMeta(hintsOf(context), params._meta),
        params.name,
        params.arguments ?? {},
      );
      // Text only: given structuredContent, clients drop the text.
      return { content: [{ type: 'text', text: reply.text }] };
    } catch (error) {
      return {
        content: [{ type: 'text', text: (await failureOf(error, context.env)).message }],
        isError: true,
      };
    }
  });
  return mcp;
}

export async function serveMcp(context: Context<App>): Promise<Response> {
  const parsedBody = context.req.method === 'POST' ? await bodyJson(context, z.unknown()) : undefined;
  // A call needs no offer, and finding out whether editing is on would slow it.
  const offer = ToolCall.safeParse(parsedBody).success
    ? offerOf({ editing: false })
    : await chooseOffer(context.env, context.get('caller'), hintsOf(context));
  const allowedOriginHostnames = allowedOriginHosts(context.req.raw, context.env);
  const handler = createMcpHandler(() => serverFor(context, offer), {
    allowedOriginHostnames,
    corsOptions: false,
  });
  return handler.fetch(context.req.raw, { parsedBody });
}
