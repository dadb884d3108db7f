// The processes of a running installation, as Linux's /proc shows them.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

export interface Process {
  pid: string;
  role: string;
}

function procFile(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    // It has ended, or is someone else's.
    return '';
  }
}

function childrenOf(pid: string): string[] {
  return procFile(`${pid}/task/${pid}/children`).split(' ').filter(Boolean);
}

/** The server, what it started, and the links, by the notes beside their locks. */
export function processesOf(home: string): Process[] {
  const notes = readdirSync(`${home}/run`).filter((name) => /^(server|links)\.json$/.test(name));
  return notes.flatMap((name) => {
    const pid = String(JSON.parse(readFileSync(`${home}/run/${name}`, 'utf8')).pid);
    const role = name === 'server.json' ? 'server (Node, with Postgres)' : 'links';
    const children = childrenOf(pid).map((child) => ({ pid: child, role: procFile(`${child}/comm`).trim() }));
    return [{ pid, role }, ...children];
  });
}

/** Over all threads, to the nanosecond. The counters in `stat` move only every 10 ms. */
export function cpuMilliseconds({ pid }: Process): number {
  const threads = readdirSync(`/proc/${pid}/task`);
  return (
    threads.reduce((sum, id) => sum + Number(procFile(`${pid}/task/${id}/schedstat`).split(' ')[0]), 0) / 1e6
  );
}

function megabytesOf({ pid }: Process, field: string): number {
  return Math.round(Number(new RegExp(`${field}:\\s+(\\d+)`).exec(procFile(`${pid}/status`))?.[1]) / 1024);
}

export function residentMegabytes(one: Process): number {
  return megabytesOf(one, 'VmRSS');
}

/** The most that was resident since `resetPeak`. */
export function peakMegabytes(one: Process): number {
  return megabytesOf(one, 'VmHWM');
}

export function resetPeak({ pid }: Process): void {
  writeFileSync(`/proc/${pid}/clear_refs`, '5');
}
