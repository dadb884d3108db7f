import { Syncer } from '../checkout/sync';
import { homePath } from '../local/home';
import { ensureLink } from '../local/linking';
import { openWorkspace } from '../workspace';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';
import { describeSync, syncShowingProgress } from './sync';

export const up: CommandDefinition = (program) => {
  addCommand(program, 'up [dir]', 'start the server, sync a folder and keep it linked').action(
    async (folder: string | undefined, flags: CommonFlags) => {
      const workspace = await openWorkspace(folder ?? '.', flags.project);
      const { checkout, project } = workspace;
      const report = await syncShowingProgress(new Syncer(checkout, project));
      await ensureLink(workspace);

      const { url } = project.server;
      const mcpUrl = `${url}/mcp?project=${encodeURIComponent(project.name)}`;
      const tokenFile = process.env.SHEAF_TOKEN ? undefined : homePath('token');
      const text = `${describeSync(report)}

  MCP    ${mcpUrl}
         with the header Authorization: Bearer TOKEN
  Proxy  ${url} for Anthropic, ${url}/v1 for OpenAI
         with the headers X-Sheaf-Token: TOKEN and X-Sheaf-Project: ${project.name}
  TOKEN  is in ${tokenFile ?? 'SHEAF_TOKEN'}

Try: sheaf graph callers NAME, or sheaf remember "a decision". Stop with: sheaf stop`;
      print(flags, { project: project.name, url, mcpUrl, proxyUrl: url, tokenFile, sync: report }, text);
    },
  );
};
