import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../test/support/folders';
import { claudeTranscript, jsonLines } from '../test/support/transcripts';
import { type Benchmark, median, printTable, timed } from './benchmark';
import { type Sheaf, withServer } from './memory/server';

/** About as much tool output for each exchange as the real transcripts have. */
const TOOL_OUTPUT = 'a line of tool output\n'.repeat(4400);
const RUNS = 7;

function exchange(session: string, step: number): string {
  const content = [{ type: 'tool_result', content: TOOL_OUTPUT }];
  return (
    claudeTranscript(session, [['user', `Why does step ${step} of the nightly export take so long?`]]) +
    jsonLines([{ type: 'user', sessionId: session, message: { content } }]) +
    claudeTranscript(session, [['assistant', `Step ${step} scans the whole table, so I added an index.`]])
  );
}

async function rowOf(sheaf: Sheaf, exchanges: number): Promise<(string | number)[]> {
  const cwd = scratchFolder();
  const session = `of-${exchanges}`;
  const path = join(cwd, 'session.jsonl');
  for (let step = 0; step < exchanges; step += 1) appendFileSync(path, exchange(session, step));
  const megabytes = (statSync(path).size / 1e6).toFixed(1);
  const input = JSON.stringify({ transcript_path: path, session_id: session, cwd, hook_event_name: 'Stop' });
  const first = await timed(() => sheaf.text(['ingest-transcript', '--wait'], { input }));
  const later: number[] = [];
  for (let run = 0; run < RUNS; run += 1) {
    appendFileSync(path, exchange(session, exchanges + run));
    later.push(await timed(() => sheaf.text(['ingest-transcript'], { input })));
  }
  return [megabytes, 2 * exchanges, Math.round(first), Math.round(median(later))];
}

export const capture: Benchmark = {
  name: 'capture',
  summary: "What a Stop hook costs as a made-up transcript grows, from the process's start to its exit.",
  run: () =>
    withServer({}, async (sheaf) => {
      await sheaf.fetch('/api/projects/warm/memories');
      const rows = [await rowOf(sheaf, 10), await rowOf(sheaf, 1000)];
      printTable(['Transcript, MB', 'Turns', 'First capture, ms', 'Each later turn, median ms'], rows);
    }),
};
