import { afterAll, beforeAll, expect, test } from 'vitest';
import { startProbe } from '../support/probe';

// The real objects in workerd, with a clock that a test can set.
const WORKER = `
  export { Project } from './project/project';
  export { Space } from './space/space';
  import { Codebase } from './codebase/codebase';
  export class Swept extends Codebase {
    sweep() { return this.alarm(); }
  }
  const RealDate = Date;
  export default {
    async fetch(request, env) {
      const [binding, day, method, args] = await request.json();
      const now = RealDate.UTC(2100, 0) + day * 86_400_000;
      globalThis.Date = class extends RealDate {
        static now = () => now;
        constructor(time = now) { super(time); }
      };
      return Response.json((await env[binding].getByName('only')[method](...args)) ?? null);
    },
  };`;

let miniflare;

beforeAll(async () => {
  miniflare = await startProbe(WORKER, 'worker', { Swept: 'Swept', Project: 'Project', Space: 'Space' });
});

afterAll(() => miniflare.dispose());

const callerOf =
  (binding) =>
  async (day, method, ...args) => {
    const body = JSON.stringify([binding, day, method, args]);
    return JSON.parse(
      await (await miniflare.dispatchFetch('http://probe/', { method: 'POST', body })).text(),
    );
  };

test("what a project notes about a session goes 90 days after its last use, and the ledger's totals stay", async () => {
  const on = callerOf('Project');
  const use = async (day, session) => {
    const identity = { person: 'ann', session };
    await on(day, 'addToLedger', identity, [{ line: 'read', sources: [{ key: 'a.ts', tokens: 10 }] }]);
    const at = Date.UTC(2100, 0) + day * 86_400_000;
    await on(day, 'addHookInsertion', identity, { at, kind: 'memory', tokens: 1, memories: [], parts: {} });
  };
  const sessionsIn = async (table) => (await on(0, 'rowsOf', table, 0)).map(({ session }) => session).sort();
  await use(0, 'old');
  await use(0, 'resumed');
  await use(89, 'resumed');
  expect(await sessionsIn('credited')).toEqual(['old', 'resumed']);
  await use(92, 'new');
  expect(await sessionsIn('credited')).toEqual(['new', 'resumed']);
  expect(await sessionsIn('hook_insertions')).toEqual(['new', 'resumed', 'resumed']);
  expect(await sessionsIn('ledger')).toEqual(['new', 'old', 'resumed', 'resumed']);
});

test("a session's place is forgotten after 90 days, unless it was made private or switched", async () => {
  const on = callerOf('Space');
  const enquiry = { person: 'ann', fallback: 'default', infersSession: false, idleMs: 1000 };
  const sessions = ['idle', 'ended', 'private', 'switched'];
  for (const session of sessions)
    await on(0, 'locate', { ...enquiry, session, project: session, cwd: '/repo' });
  await on(0, 'changeSession', 'ann', 'ended', { hasEnded: true });
  await on(0, 'changeSession', 'ann', 'private', { isPrivate: true });
  await on(0, 'changeSession', 'ann', 'switched', { switchedTo: 'other' });
  const keptOn = async (day) => {
    await on(day, 'locate', { ...enquiry, session: 'busy' });
    return (await on(day, 'projectsUsedAt', 'ann', '/repo')).sort();
  };
  expect(await keptOn(2)).toEqual(sessions.toSorted());
  expect(await keptOn(91)).toEqual(['ended', 'private', 'switched']);
  expect(await keptOn(93)).toEqual(['private', 'switched']);
});

test('a checkout goes once another was synced 90 days later, and a dormant project keeps its own', async () => {
  const on = callerOf('Swept');
  const sync = (day, id) =>
    on(day, 'changeSnapshot', id, 'ann', {
      ...{ root: `/${id}`, branch: 'main', commit: null, base: null, snapshot: id, set: [], remove: [] },
    });
  const keptOn = async (day) => {
    await on(day, 'sweep');
    return (await on(day, 'checkouts', 'ann')).map(({ id }) => id).sort();
  };
  await sync(0, 'ci');
  await sync(20, 'laptop');
  expect(await keptOn(100)).toEqual(['ci', 'laptop']);
  await sync(100, 'desktop');
  expect(await keptOn(101)).toEqual(['desktop', 'laptop']);
});
