import { scratchFolder } from '../../test/support/folders';
import { installation } from '../../test/support/sheaf';
import { page, table } from './markdown';

interface OpenApi {
  paths: Record<string, Record<string, { summary: string; 'x-sheaf-needs': string }>>;
}

const OUTSIDE_THE_API = [
  [
    '`POST /mcp`',
    'MCP over streamable HTTP. `?project=` picks the project.',
    '`Authorization: Bearer`, or OAuth',
  ],
  ['`/v1/…`', 'The [proxy](../proxy.md)', '`X-Sheaf-Token`'],
  [
    '`/k/{token}/v1/…`',
    'The proxy, for clients that can set only a base URL',
    'A proxy-only token in the path',
  ],
  ['`GET /`, `/dashboard/…`', 'The [dashboard](../dashboard.md)', 'A cookie from `sheaf open`'],
  ['`GET /healthz`', 'Liveness and version', 'None'],
];

/** The routes load only in workerd, so the built server is asked for its description. */
async function describedApi(): Promise<OpenApi> {
  const sheaf = installation();
  try {
    await sheaf.up(scratchFolder());
    return (await (await sheaf.fetch('/api/openapi.json')).json()) as OpenApi;
  } finally {
    await sheaf.stop();
  }
}

export async function routesPage(): Promise<string> {
  const rows = Object.entries((await describedApi()).paths)
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .flatMap(([path, operations]) =>
      Object.entries(operations).map(([method, operation]) => [
        `\`${method.toUpperCase()} ${path.slice('/api'.length)}\``,
        operation.summary,
        operation['x-sheaf-needs'],
      ]),
    );
  return page('Routes', 'worker/http/api', [
    table(['Route', 'For', 'Token'], OUTSIDE_THE_API),
    '`X-Sheaf-Project`, `X-Sheaf-Session` and `X-Sheaf-Cwd` say [who is calling](../sessions.md#who-is-calling), and `X-Sheaf-Branch` [which branch is meant](../teams.md#branches). An error is `{"type": "error", "error": {"type", "message"}}`.',
    '## Under /api',
    'These take `Authorization: Bearer`. `GET /api/openapi.json` has their parameters and bodies.',
    table(['Route', 'Does', 'Needs'], rows),
  ]);
}
