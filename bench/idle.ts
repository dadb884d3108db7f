import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { runProgram } from '../test/support/programs';
import { installation } from '../test/support/sheaf';
import { type Benchmark, median, printTable, timed } from './benchmark';

const SETTLE_MS = 30_000;
const WINDOW_MS = 60_000;
const HOOK_RUNS = 11;

interface Process {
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
function processesOf(home: string): Process[] {
  const notes = readdirSync(`${home}/run`).filter((name) => name.endsWith('.json'));
  return notes.flatMap((name) => {
    const pid = String(JSON.parse(readFileSync(`${home}/run/${name}`, 'utf8')).pid);
    const role = name === 'server.json' ? 'server (Node, with Postgres)' : 'link';
    const children = childrenOf(pid).map((child) => ({ pid: child, role: procFile(`${child}/comm`).trim() }));
    return [{ pid, role }, ...children];
  });
}

/** Over all threads, to the nanosecond. The counters in `stat` move only every 10 ms. */
function cpuMilliseconds({ pid }: Process): number {
  const threads = readdirSync(`/proc/${pid}/task`);
  return (
    threads.reduce((sum, id) => sum + Number(procFile(`${pid}/task/${id}/schedstat`).split(' ')[0]), 0) / 1e6
  );
}

function residentMegabytes({ pid }: Process): number {
  return Math.round(Number(/VmRSS:\s+(\d+)/.exec(procFile(`${pid}/status`))?.[1]) / 1024);
}

async function medianOf(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < HOOK_RUNS; run += 1) times.push(await timed(work));
  return Math.round(median(times));
}

export const idle: Benchmark = {
  name: 'idle',
  summary:
    'What Sheaf costs when nobody asks it anything, and what each hook adds to a session. No embedding model is loaded. Linux only.',

  async run({ repo }) {
    const sheaf = installation();
    const cwd = repo('express');
    try {
      await sheaf.up(cwd);
      await sheaf.text(['remember', '--pin', 'Routes are registered in lib/application.js.'], { cwd });
      const rows = [
        ['(Node doing nothing)', await medianOf(() => runProgram(process.execPath, ['-e', ''], { env: {} }))],
      ];
      for (const event of ['PreToolUse', 'SessionStart', 'UserPromptSubmit', 'Stop', 'SessionEnd']) {
        const transcript = `${sheaf.env.HOME}/${event}.jsonl`;
        const fields = {
          cwd,
          session_id: event,
          transcript_path: transcript,
          tool_name: 'mcp__sheaf__search',
        };
        const input = JSON.stringify({
          ...fields,
          hook_event_name: event,
          prompt: 'Where are routes registered?',
        });
        const once = (): Promise<unknown> => {
          appendFileSync(
            transcript,
            `${JSON.stringify({ role: 'user', content: `A new turn at ${Date.now()}.` })}\n`,
          );
          return sheaf.run(['hook'], { input });
        };
        rows.push([event, await medianOf(once)]);
      }
      printTable(['Hook, with the server up', 'Median ms'], rows);

      await sleep(SETTLE_MS);
      const processes = processesOf(sheaf.home);
      const before = processes.map(cpuMilliseconds);
      await sleep(WINDOW_MS);
      printTable(
        ['Idle process', `CPU ms in ${WINDOW_MS / 1000} s`, 'Resident MB'],
        processes.map((one, at) => [
          one.role,
          (cpuMilliseconds(one) - (before[at] ?? 0)).toFixed(1),
          residentMegabytes(one),
        ]),
      );
    } finally {
      await sheaf.stop();
    }
  },
};
