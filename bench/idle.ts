import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { runProgram } from '../test/support/programs';
import { installation } from '../test/support/sheaf';
import { type Benchmark, median, printTable, timed } from './benchmark';
import { cpuMilliseconds, processesOf, residentMegabytes } from './running';

const SETTLE_MS = 30_000;
const WINDOW_MS = 60_000;
const HOOK_RUNS = 11;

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
