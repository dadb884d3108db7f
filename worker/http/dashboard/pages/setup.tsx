import { keyringObject } from '../../../access/object';
import { isOwnersBrowser } from '../../../access/tickets';
import type { TokenRecord } from '../../../core/access';
import type { CheckoutStatus } from '../../../core/sync';
import type { Page } from '../layout';
import { Card, Empty, Table, Tag, type View, When } from '../parts';
import type { Visit } from '../visit';

function Snippet({ title, text }: { title: string; text: string }): View {
  return (
    <figure>
      <figcaption>
        {title}
        <button type="button" class="copy" hidden aria-live="polite">
          Copy
        </button>
      </figcaption>
      <pre>{text}</pre>
    </figure>
  );
}

function snippetsOf({ origin, project }: Visit): Record<string, string> {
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
    'The Anthropic SDK': `new Anthropic({\n  baseURL: '${origin}',\n  defaultHeaders: ${headers},\n});`,
    'The OpenAI SDK': `new OpenAI({\n  baseURL: '${origin}/v1',\n  defaultHeaders: ${headers},\n});`,
  };
}

async function listTokens({ context: { env }, token, api }: Visit): Promise<TokenRecord[]> {
  if (await isOwnersBrowser(env, token)) return keyringObject(env).tokens();
  return (await api<{ tokens: TokenRecord[] }>('/tokens')).tokens;
}

export async function setupPage(visit: Visit): Promise<Page> {
  const [{ checkouts }, tokens] = await Promise.all([
    visit.ask<{ checkouts: CheckoutStatus[] }>('/checkouts'),
    listTokens(visit),
  ]);
  const checkoutRows = checkouts.map(({ root, branch, files, linked, editable, syncedAt }) => [
    <code>{root}</code>,
    branch ?? '',
    files.toLocaleString('en'),
    <When at={syncedAt} />,
    linked ? <Tag tone="good">{editable ? 'live, editable' : 'live'}</Tag> : <Tag tone="warn">snapshot</Tag>,
  ]);
  const tokenRows = tokens.map(({ id, person, space, role, projects, label, expiresAt }) => [
    <code>{id}</code>,
    `${person} in ${space}`,
    role,
    projects?.join(', ') ?? 'all',
    label ?? '',
    expiresAt ? <When at={expiresAt} /> : 'never',
  ]);
  const body = (
    <>
      <Card title="Checkouts">
        {checkouts.length > 0 ? (
          <Table head={['Folder', 'Branch', 'Files', 'Synced', 'Answers are']} rows={checkoutRows} />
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
          <code>sheaf up</code> says where your TOKEN is kept.
        </p>
      </Card>
      <Card title="Tokens">
        {tokens.length > 0 && (
          <Table head={['Id', 'Acts as', 'Role', 'Projects', 'For', 'Expires']} rows={tokenRows} />
        )}
        <p class="quiet">
          Make one with <code>sheaf token create NAME</code>, and end one with{' '}
          <code>sheaf token revoke ID</code>.
        </p>
      </Card>
    </>
  );
  return { title: 'Set-up', section: 'setup', body };
}
