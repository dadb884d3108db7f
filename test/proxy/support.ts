import { afterAll, beforeAll, beforeEach } from 'vitest';
import { Billing } from '../support/billing';
import { Dialogue } from '../support/dialogue';
import { mockProvider } from '../support/provider';
import { installation } from '../support/sheaf';

export const NOTE = 'Invoices are rounded half to even, because the tax office audits the rounding.';
export const QUESTION = 'How are invoices rounded for the tax office?';
export const LATER_NOTE = 'The tax office wants invoices rounded per line, and audits each rounded line.';

export const occurrences = (text, part) => text.split(part).length - 1;

/** About `tokens` tokens that have nothing to do with any note. */
export const filler = (seed, tokens) =>
  Array.from({ length: Math.ceil(tokens / 3) }, (_, at) => `w${seed}x${at}`).join(' ');

/** One server and one provider for a test file. Each test gets a project, and a provider that bills and signs. */
export function proxyRig(settings = () => ({})) {
  let serial = 0;
  const rig = {
    /** Makes the provider answer with `script`, under its rules for prefixes. */
    bill(script = () => ({ text: `Answer ${++serial}.` }), options = {}) {
      const billing = new Billing(options);
      rig.provider.script = (request) => (request.format ? billing.answer(request, script(request)) : {});
      return billing;
    },
    dialogue: (format, { headers, ...options } = {}) =>
      new Dialogue({
        url: rig.sheaf.url,
        provider: rig.provider,
        format,
        headers: { 'x-sheaf-token': rig.sheaf.token(), 'x-sheaf-project': rig.project, ...headers },
        ...options,
      }),
    remember: (text) => rig.sheaf.tool(rig.project, 'save_context', { text }),
    api: async (path, options) =>
      (await rig.sheaf.fetch(`/api/projects/${rig.project}${path}`, options)).json(),
    /** The texts of the project's passages, sorted. */
    passages: async () =>
      (await rig.api('/memories?kind=passage&limit=200')).memories.map(({ text }) => text).sort(),
  };
  beforeAll(async () => {
    rig.provider = await mockProvider();
    // No test may depend on how fast the database is.
    rig.sheaf = installation({ ...rig.provider.settings, SHEAF_RECALL_SECONDS: '60', ...(await settings()) });
    await rig.sheaf.up();
    // Recall has a deadline, which a database that is still starting would miss.
    await rig.sheaf.fetch('/api/projects/default/memories');
  });
  beforeEach(() => {
    rig.project = `project-${++serial}`;
    rig.bill();
  });
  afterAll(async () => {
    await rig.sheaf.stop();
    rig.provider.close();
  });
  return rig;
}
