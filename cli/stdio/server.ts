import { randomUUID } from 'node:crypto';
import { delimiter, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { asSheafError, messageOf } from '../../worker/core/errors';
import { stringOf } from '../../worker/core/transcripts/format';
import { VERSION } from '../../worker/core/version';
import { TOOLS } from '../../worker/tools';
import { type Offer, offerOf } from '../../worker/tools/listing';
import { headersOf } from '../client/origin';
import { listHeldLinks } from '../home/lock';
import { isOff } from '../home/off';
import { findRepoTop, isHomeOrAbove } from '../home/places';
import { realPath } from '../system/paths';
import { runnable } from '../system/terminal/hints';
import { type WorkspaceOptions, Workspaces } from './workspaces';

interface StdioOptions extends WorkspaceOptions {
  folder?: string;
}

interface Call {
  name: string;
  arguments?: Record<string, unknown>;
  _meta?: Record<string, unknown>;
}

const ROOTS_MS = 2000;
const LAST_CALLS_MS = 120_000;

const OFF: Offer = { instructions: 'Sheaf is off in this folder.', tools: [] };

/** Editors start their servers in the home folder. Cursor names the open one in a variable. */
function startFolder(): string {
  const open = process.env.WORKSPACE_FOLDER_PATHS?.split(new RegExp(`[,${delimiter}]`))[0];
  return isHomeOrAbove('.') && open ? open : process.cwd();
}

/** Other editors tell it when asked. */
async function askClientRoot({ server }: McpServer): Promise<string | undefined> {
  if (!server.getClientCapabilities()?.roots) return undefined;
  const { roots } = await server.listRoots(undefined, { timeout: ROOTS_MS }).catch(() => ({ roots: [] }));
  const uri = roots.find((root) => root.uri.startsWith('file:'))?.uri;
  return uri && fileURLToPath(uri);
}

/** Asks neither git nor the server, because a host that is kept waiting starts its first turn without the tools. */
async function prepareOffer(folder: string, { allowEdit }: StdioOptions): Promise<Offer> {
  if (isOff(folder)) return OFF;
  const repo = findRepoTop(folder) ?? folder;
  const isEditable = (await listHeldLinks()).some(({ root, editable }) => editable && root === repo);
  return offerOf({ editing: allowEdit || isEditable });
}

async function forward(workspaces: Workspaces, name: string, args: { cwd: string }): Promise<string> {
  const readsCode = TOOLS.some((tool) => tool.name === name && tool.readsCode);
  const attempt = async (): Promise<string> => {
    const workspace = await (readsCode ? workspaces.openLinked(args.cwd) : workspaces.open(args.cwd));
    const reviewed =
      name === 'review' && (await (await import('../link/review')).reviewUnlinked(workspace, args));
    const headers = { 'x-sheaf-via': 'mcp', ...headersOf({ checkout: workspace.checkout.id }) };
    return (reviewed || (await workspace.project.call(encodeURIComponent(name), args, headers))).text;
  };
  return attempt().catch((error: unknown) => {
    // The server may have died under a link that lives on. Opening the workspace again starts it.
    if (asSheafError(error)?.code !== 'unavailable') throw error;
    workspaces.forget(args.cwd);
    return attempt();
  });
}

/** Serves both generations of MCP until stdin closes. Each call goes to the server with its folder and session. */
export function serveOnStdio(options: StdioOptions): void {
  const start = realPath(options.folder ?? startFolder());
  const ownSession = process.env.CLAUDE_CODE_SESSION_ID || `mcp-${randomUUID()}`;
  const workspaces = new Workspaces(options);

  const answer = async (
    mcp: McpServer,
    { name, arguments: args = {}, _meta }: Call,
  ): Promise<CallToolResult> => {
    try {
      const asksClient = !args.cwd && !options.folder && isHomeOrAbove(start);
      const named = stringOf(args.cwd) ?? (asksClient ? await askClientRoot(mcp) : undefined);
      const cwd = realPath(resolve(start, named ?? '.'));
      const located = { ...args, cwd, session: args.session ?? stringOf(_meta?.sessionId) ?? ownSession };
      return { content: [{ type: 'text', text: await forward(workspaces, name, located) }] };
    } catch (error) {
      return { content: [{ type: 'text', text: runnable(messageOf(error)) }], isError: true };
    }
  };

  const createServer = async (): Promise<McpServer> => {
    const { instructions, tools } = await prepareOffer(start, options);
    const mcp = new McpServer({ name: 'sheaf', version: VERSION }, { instructions });
    mcp.server.registerCapabilities({ tools: {} });
    mcp.server.setRequestHandler('tools/list', () => {
      // A repo is synced while the model thinks. Whatever goes wrong here shows in the first call.
      if (findRepoTop(start)) setTimeout(() => workspaces.openLinked(start).catch(() => {}));
      return { tools };
    });
    mcp.server.setRequestHandler('tools/call', ({ params }) => answer(mcp, params));
    return mcp;
  };
  // The SDK drops the calls in flight when its input ends, and someone who pipes one in wants its answer.
  // So it reads from a stream that never ends, and the process exits once it has nothing left to do.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  process.stdin.once('end', () => setTimeout(() => process.exit(), LAST_CALLS_MS).unref());
  serveStdio(createServer, { transport: new StdioServerTransport(input) });
}
