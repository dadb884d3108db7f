import { branchOf, Freshness } from '../checkout';
import type { Page } from '../layout';
import { Card, Empty, Snippet, Table } from '../parts';
import type { Visit } from '../visit';
import { readTokens, TokenCards } from './tokens';

function snippetsOf({ origin, project, may }: Visit): Record<string, string> {
  const name = encodeURIComponent(project);
  const server = {
    type: 'http',
    url: `${origin}/mcp?project=${name}`,
    headers: { Authorization: 'Bearer TOKEN' },
  };
  const headers = `{ 'X-Sheaf-Token': TOKEN, 'X-Sheaf-Project': ${JSON.stringify(name)} }`;
  return {
    'Your agents, in one command': 'sheaf install',
    'Any MCP client': JSON.stringify({ mcpServers: { sheaf: server } }, null, 2),
    ...(may('proxy') && {
      'The Anthropic SDK': `new Anthropic({\n  baseURL: '${origin}',\n  defaultHeaders: ${headers},\n});`,
      'The OpenAI SDK': `new OpenAI({\n  baseURL: '${origin}/v1',\n  defaultHeaders: ${headers},\n});`,
    }),
  };
}

export async function setupPage(visit: Visit): Promise<Page> {
  const { checkouts, me, query } = visit;
  const rows = checkouts.map((checkout) => [
    checkout.person === me.person ? 'yours' : `${checkout.person}'s`,
    branchOf(checkout),
    checkout.files.toLocaleString('en'),
    <Freshness checkout={checkout} visit={visit} />,
    <code>{checkout.root}</code>,
  ]);
  const body = (
    <>
      {query.revoked && <p role="status">That token has ended.</p>}
      <Card title="Checkouts">
        {checkouts.length > 0 ? (
          <Table head={['Whose', 'Branch', 'Files', 'For you it is', 'Folder']} rows={rows} />
        ) : (
          <Empty title="No code is synced">
            Run <code>sheaf up</code> in your repo.
          </Empty>
        )}
      </Card>
      <Card title="Connect">
        <div class="columns">
          {Object.entries(snippetsOf(visit)).map(([title, text]) => (
            <Snippet title={title} text={text} />
          ))}
        </div>
        <p class="quiet">
          For TOKEN, make one below or use your own. <code>sheaf up</code> says where yours is kept.
        </p>
      </Card>
      <TokenCards {...(await readTokens(visit))} visit={visit} />
    </>
  );
  return { title: 'Set-up', section: 'setup', body };
}
