import { git, makeRepo } from '../support/folders';

export const PROJECT = 'shop';
export const SETTINGS = { SHEAF_TOKEN: 'the-owner-of-a-recorded-release', SHEAF_RECALL_SECONDS: '60' };

export function shopRepo() {
  const repo = makeRepo(`
    --- price.ts
    export function netPrice(cents: number) { return cents }
    --- cart.ts
    import { netPrice } from './price'
    export function total() { return netPrice(1) }
    --- api.md
    # Cursors
    A cursor expires after ten minutes.
    --- .sheaf.json
    { "project": "${PROJECT}" }
  `);
  git(repo, 'branch', 'base');
  return repo;
}

/** Makes a call that was recorded as plain data: a command, an HTTP request or an MCP tool call. */
export async function perform(sheaf, repo, { command, path, body, headers, tool, args }) {
  if (command) return sheaf.json(command, { cwd: repo });
  if (tool) return { text: await (await sheaf.mcp(`${sheaf.url}/mcp?project=${PROJECT}`)).ask(tool, args) };
  const response = await sheaf.fetch(path, { body, headers });
  const own = [...response.headers].filter(([name]) => /^x-(sheaf|tokensense)-/.test(name));
  return { status: response.status, headers: Object.fromEntries(own), body: await response.json() };
}

/** The fields of an answer with their types. Wording may be improved, so it is not part of the promise. */
export function shapeOf(value, path = '') {
  if (value === null || value === undefined) return [];
  if (Array.isArray(value)) return [...new Set(value.flatMap((item) => shapeOf(item, `${path}[]`)))];
  if (typeof value !== 'object') return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, field]) => shapeOf(field, `${path}.${key}`));
}
