import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../support/folders';
import { isolated } from '../support/isolation';
import { runProgram } from '../support/programs';
import { installation } from '../support/sheaf';

// The other scenarios need the suite's own sample tools, or resources, prompts, logging or sampling.
const SCENARIOS = ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'];

const moduleOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

// The suite imports fs.globSync, which Node 20 lacks and these scenarios never call.
const FS = moduleOf("export * from 'node:fs'; export { default } from 'node:fs'; export let globSync;");
const RESOLVER = moduleOf(
  `export const resolve = (name, context, next) => next(name === 'fs' ? "${FS}" : name);`,
);
const ON_NODE_20 = `--import=${moduleOf(`import { register } from 'node:module'; register("${RESOLVER}");`)}`;

isolated(import.meta.url, () => {
  const sheaf = installation();

  // The suite can't send a token, so this adds one and changes nothing else.
  const relay = createServer((incoming, response) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${sheaf.token()}` };
    const outgoing = request(sheaf.url + incoming.url, { method: incoming.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  });

  beforeAll(() => Promise.all([sheaf.up(), once(relay.listen(0, '127.0.0.1'), 'listening')]));
  afterAll(async () => {
    relay.close();
    await sheaf.stop();
  });

  test.each(SCENARIOS)('MCP conformance: %s', async (scenario) => {
    const args = ['server', '--url', `http://127.0.0.1:${relay.address().port}/mcp`, '--scenario', scenario];
    const { status, stdout, stderr } = await runProgram('conformance', args, {
      cwd: scratchFolder(),
      env: { ...sheaf.env, NODE_OPTIONS: ON_NODE_20 },
    });
    expect([status, stdout + stderr]).toEqual([0, expect.stringMatching(/Passed: [1-9]\d*\/\d+, 0 failed/)]);
  });
});
