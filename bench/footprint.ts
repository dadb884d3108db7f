import { setTimeout as sleep } from 'node:timers/promises';
import { installation } from '../test/support/sheaf';
import { type Benchmark, printTable } from './benchmark';
import { cpuMilliseconds, processesOf, residentMegabytes } from './running';
import { expectText } from './speed/processes';

/** Before Postgres sleeps, and then long enough after. */
const PAUSE_MS = 25_000;
const IDLE_MS = 80_000;
const CPU_WINDOW_MS = 30_000;
/** Each with a name that is defined in it. */
const FURTHER = { hono: 'compose', flask: 'Blueprint', gin: 'RouterGroup', gson: 'JsonReader' };

export const footprint: Benchmark = {
  name: 'footprint',
  summary:
    'Resident memory of all processes when idle, with express linked and then four more repos. Each was queried and given a note. No embedding model is loaded. Linux only.',

  async run({ repo }) {
    const sheaf = installation();
    const use = async (name: string, symbol: string): Promise<void> => {
      const cwd = repo(name);
      await sheaf.up(cwd);
      await sheaf.text(['remember', `Read ${symbol} first.`], { cwd });
      expectText(await sheaf.text(['context', `Change ${symbol}`], { cwd }), symbol);
    };
    const rows: (string | number)[][] = [];
    /** Returns what holds checkouts. The server holds none, and is larger on the run that makes its database. */
    const measure = (label: string): number => {
      const processes = processesOf(sheaf.home);
      const sizes = processes.map(residentMegabytes);
      const total = sizes.reduce((sum, size) => sum + size);
      rows.push([label, ...sizes, total]);
      return total - (sizes[processes.findIndex(({ role }) => role.startsWith('server'))] ?? 0);
    };
    try {
      await use('express', 'render');
      await sleep(PAUSE_MS);
      measure('One checkout, Postgres awake');
      await sleep(IDLE_MS - PAUSE_MS);
      const one = measure('One checkout');
      // Started afresh, or Postgres would count as in demand and stay awake for ten minutes.
      await sheaf.stop();
      for (const [name, symbol] of Object.entries({ express: 'render', ...FURTHER })) await use(name, symbol);
      await sleep(IDLE_MS);
      const five = measure('Five checkouts');
      const processes = processesOf(sheaf.home);
      const before = processes.map(cpuMilliseconds);
      await sleep(CPU_WINDOW_MS);
      const spent = processes.map((process, at) => Math.round(cpuMilliseconds(process) - (before[at] ?? 0)));
      rows.push([`CPU ms in ${CPU_WINDOW_MS / 1000} s`, ...spent, spent.reduce((sum, ms) => sum + ms)]);
      printTable(['Resident MB', ...processes.map(({ role }) => role), 'All'], rows);
      printTable(['Each further checkout, MB'], [[((five - one) / Object.keys(FURTHER).length).toFixed(1)]]);
    } finally {
      await sheaf.stop();
    }
  },
};
