import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { realAgents } from '../support/agents';
import { git, makeRepo, scratchFolder, writeFiles } from '../support/folders';
import { isolated } from '../support/isolation';
import { mockProvider } from '../support/provider';
import { installation } from '../support/sheaf';

const AGENTS = ['claude', 'codex'] as const;
const SHOP = '--- price.ts\nexport function price() {}\nexport function checkout() { price() }';

function callOf(agent, name, input) {
  const named = agent === 'codex' ? { name, namespace: 'mcp__sheaf' } : { name: `mcp__sheaf__${name}` };
  return { toolCalls: [{ ...named, input }] };
}

const count = (text, words) => text.split(words).length - 1;

isolated(import.meta.url, () => {
  let provider;
  let sheaf;
  let agents;

  /** The model calls one tool, and then says `answer`. */
  function scriptCall(agent, name, input, answer = 'Done.') {
    provider.script = ({ toolResults }) => (toolResults.length > 0 ? answer : callOf(agent, name, input));
  }

  const hooksLog = () => readFileSync(join(sheaf.home, 'logs/hooks.log'), { encoding: 'utf8', flag: 'a+' });
  const memoriesOf = async (repo) => (await sheaf.json(['memory', 'list'], { cwd: repo })).memories;

  beforeAll(async () => {
    provider = await mockProvider();
    // The port is this namespace's own, and stays the same when the server starts again.
    sheaf = installation({ ...provider.settings, SHEAF_PORT: '8317' });
    agents = realAgents(sheaf.env.HOME, provider);
    await sheaf.text(['install']);
    expect((await sheaf.run(['doctor'])).stdout).toContain('Codex: its hooks are not approved');
    await agents.approveCodexHooks();
    expect((await sheaf.run(['doctor'])).stdout).not.toContain('not approved');
  });

  afterAll(async () => {
    await sheaf.stop();
    provider.close();
  });

  test.each(AGENTS)('%s makes no edit that nobody approved', async (agent) => {
    const repo = makeRepo(SHOP);
    await sheaf.up(repo, '--allow-edit');
    const shown = await sheaf.text(['read', 'price.ts'], { cwd: repo });
    const anchor = /\b1:\w+/.exec(shown)[0];
    const edits = [{ path: 'price.ts', start: anchor, text: '// edited' }];
    scriptCall(agent, 'edit', { edits });
    const { requests } = await agents[agent](repo, 'Edit it.');
    expect(requests.at(-1).toolResults.join()).toMatch(/permission|approval/);
    expect(readFileSync(join(repo, 'price.ts'), 'utf8')).not.toContain('edited');
  });

  describe.each(['stdio', 'http'])('over %s', (transport) => {
    beforeAll(async () => {
      if (transport === 'stdio') return;
      await sheaf.text(['install', '--transport', transport]);
      await agents.approveCodexHooks();
    });

    test.each(AGENTS)(
      '%s lists the tools and learns of its own worktree, while another is linked',
      async (agent) => {
        const main = makeRepo(SHOP);
        const worktree = join(scratchFolder(), 'refunds');
        git(main, 'worktree', 'add', worktree);
        writeFiles(
          worktree,
          '--- price.ts\nexport function price() {}\nexport function refund() { price() }',
        );
        await sheaf.up(main);
        scriptCall(agent, 'graph', { relation: 'callers', target: 'price' });
        const { requests } = await agents[agent](worktree, 'Who calls price?');
        expect(requests[0].body).toMatch(/mcp__sheaf|Use Sheaf before grep/);
        expect(requests.at(-1).toolResults.join()).toContain('refund');
        expect(requests.at(-1).toolResults.join()).not.toContain('checkout()');
      },
    );
  });

  test.each([AGENTS, AGENTS.toReversed()])(
    'a decision made in %s is in front of the model in %s, after a reboot too',
    async (first, second) => {
      await sheaf.text(['install']);
      await agents.approveCodexHooks();
      const repo = makeRepo(SHOP);
      provider.script = 'We decided to store prices in cents, because floats round badly.';
      await agents[first](repo, 'How should we store prices?');
      await sheaf.stop();
      provider.script = 'Understood.';
      const { requests } = await agents[second](repo, 'Add a discount.');
      expect(count(requests[0].body, 'store prices in cents'), hooksLog()).toBe(1);
    },
  );

  test.each(AGENTS)(
    '%s works through the proxy, and with hooks on nothing is stored or injected twice',
    async (agent) => {
      await sheaf.text(['install', '--proxy', '--recall']);
      await agents.approveCodexHooks();
      const repo = makeRepo(SHOP);
      await sheaf.text(['remember', '--pin', 'Invoices are numbered per tenant.'], { cwd: repo });
      await sheaf.text(['remember', 'The ledger reconciliation job runs in Reykjavik time.'], { cwd: repo });
      const said = [
        [
          'When are invoices numbered, and when does the ledger reconciliation job run?',
          'It runs nightly at the harbour.',
        ],
        ['Is the ledger reconciliation job safe to repeat?', 'Yes, each batch carries a key.'],
      ];
      const bodies = [];
      for (const [turn, [prompt, answer]] of said.entries()) {
        scriptCall(agent, 'graph', { relation: 'callers', target: 'price' }, answer);
        const { requests, output } = await agents[agent](repo, prompt, { proxied: true, resume: turn > 0 });
        expect(output).toContain(answer);
        expect(requests.at(-1).toolResults.join()).toContain('checkout');
        bodies.push(...requests.map(({ body }) => body));
      }
      expect(bodies.map((body) => count(body, 'numbered per tenant'))).toEqual([1, 1, 1, 1]);
      expect(bodies.map((body) => count(body, 'Reykjavik'))).toEqual([1, 1, 1, 1]);
      await vi.waitFor(
        async () => {
          const passages = (await memoriesOf(repo)).filter(({ kind }) => kind === 'passage');
          expect(passages.map(({ text }) => text).sort()).toEqual(said.flat().sort());
        },
        { timeout: 30_000, interval: 500 },
      );
    },
  );

  test.each(AGENTS)(
    '%s is no end user: through the proxy, its memory carries to the next session',
    async (agent) => {
      await sheaf.text(['install', '--proxy']);
      await agents.approveCodexHooks();
      const repo = makeRepo(SHOP);
      provider.script = 'Noted.';
      await agents[agent](repo, 'The harbour crane is serviced every ninth Tuesday.', { proxied: true });
      // A session between them keeps the first out of the briefing.
      await agents[agent](repo, 'Rename the price function to netPrice.', { proxied: true });
      const { requests } = await agents[agent](repo, 'When is the harbour crane serviced?', {
        proxied: true,
      });
      expect(requests.at(-1).body).toContain('ninth Tuesday');
      const { stdout } = await sheaf.run(['export', 'memory', '--everything']);
      expect(stdout).toContain('ninth Tuesday');
      expect(stdout).not.toMatch(/"endUser":"/);
    },
  );
});
