import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder } from '../../test/support/folders';
import { type installation, ROOT } from '../../test/support/sheaf';

export type Sheaf = ReturnType<typeof installation>;

export const TOTALS = [
  'requests',
  'objectRequests',
  'objectMs',
  'rowsWritten',
  'rowsRead',
  'queries',
  'cpuMs',
  'databaseBytes',
  'embeddedTokens',
] as const;
const PEAKS = ['subrequests', 'statementBytes', 'parameters', 'valueBytes', 'queryBytes'] as const;

export type Usage = Record<(typeof TOTALS)[number], number>;
export type Reading = Usage & Record<(typeof PEAKS)[number], number>;

/** What some work used, the alarms that it set off included. */
export type Meter = (work: () => Promise<unknown>) => Promise<Reading>;

const QUIET_MS = 1500;

function meteredPackage(): string {
  const root = scratchFolder();
  for (const name of ['dist', 'wrangler.toml', 'package.json']) {
    cpSync(join(ROOT, name), join(root, name), { recursive: true });
  }
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'));
  appendFileSync(join(root, 'dist/worker/index.js'), `\n${readFileSync(join(ROOT, 'bench/cost/meter.js'))}`);
  return root;
}

/** User and system time, from Linux's ticks of 10 ms. */
function cpuMsOf(pid: string): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ');
  return (Number(fields[13]) + Number(fields[14])) * 10;
}

/** Serves a copy of the built Worker with meter.js in it. `embeddedTokens` is the embedder's running count. */
export async function serveMetered(sheaf: Sheaf, embeddedTokens: () => number): Promise<Meter> {
  const server = spawn(process.execPath, [join(meteredPackage(), 'dist/cli/main.js'), 'serve', '--json'], {
    env: { ...sheaf.env, SHEAF_LOG: 'errors' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  sheaf.url = JSON.parse(String((await once(server.stdout, 'data'))[0])).url;
  const workerd = execFileSync('pgrep', ['-P', String(server.pid), 'workerd'], { encoding: 'utf8' }).trim();
  const read = async (): Promise<Partial<Reading>> =>
    (await sheaf.fetch('/meter')).json() as Partial<Reading>;

  return async (work) => {
    const before = { ...(await read()), cpuMs: cpuMsOf(workerd), embeddedTokens: embeddedTokens() };
    await work();
    const readings = [await read()];
    do {
      await sleep(QUIET_MS);
      readings.push(await read());
    } while (Object.keys(readings.at(-1) ?? {}).length > 1);
    const values = (name: keyof Reading): number[] => readings.map((reading) => reading[name] ?? 0);
    return {
      ...Object.fromEntries(TOTALS.map((name) => [name, values(name).reduce((sum, value) => sum + value)])),
      ...Object.fromEntries(PEAKS.map((name) => [name, Math.max(...values(name))])),
      cpuMs: cpuMsOf(workerd) - before.cpuMs,
      embeddedTokens: embeddedTokens() - before.embeddedTokens,
      databaseBytes: (values('databaseBytes').at(-1) ?? 0) - (before.databaseBytes ?? 0),
    } as Reading;
  };
}
