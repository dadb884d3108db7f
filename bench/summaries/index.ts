import { readFileSync } from 'node:fs';
import { decode, encode } from 'gpt-tokenizer/encoding/o200k_base';
import { readTranscript, writeTranscript } from '../../worker/core/transcripts';
import type { Turn } from '../../worker/core/transcripts/format';
import { type Benchmark, median, printTable, timed } from '../benchmark';
import { type Sheaf, withServer } from '../memory/server';

const TOKENS = 400;
const CHAIN_STEPS = 4;

/** Key phrases that must share a line. */
type Decision = string[];

interface Labelled {
  turns: Turn[];
  decisions: Decision[];
}

type Summariser = (turns: Turn[]) => Promise<string>;

function isKept(decision: Decision, summary: string): boolean {
  const holds = (line: string): boolean =>
    decision.every((phrase) =>
      phrase
        .toLowerCase()
        .split('|')
        .some((spelling) => line.includes(spelling)),
    );
  return summary.toLowerCase().split('\n').some(holds);
}

async function rowOf(
  name: string,
  summariser: Summariser,
  sessions: Labelled[],
): Promise<(string | number)[]> {
  const times: number[] = [];
  const sizes: number[] = [];
  let kept = 0;
  for (const { turns, decisions } of sessions) {
    let summary = '';
    times.push(
      await timed(async () => {
        summary = await summariser(turns);
      }),
    );
    sizes.push(encode(summary).length);
    kept += decisions.filter((decision) => isKept(decision, summary)).length;
  }
  const total = sessions.flatMap(({ decisions }) => decisions).length;
  return [
    name,
    `${kept} of ${total} (${Math.round((100 * kept) / total)}%)`,
    Math.max(...sizes),
    Math.round(median(times)),
  ];
}

/** Sends a session in `steps` parts, with a compaction after each, and reads its summary back. */
function through(sheaf: Sheaf, steps: number): Summariser {
  return async (turns) => {
    const project = `/api/projects/${crypto.randomUUID()}`;
    const size = Math.ceil(turns.length / steps);
    for (let start = 0; start < turns.length; start += size) {
      const body = writeTranscript(turns.slice(start, start + size));
      await sheaf.fetch(`${project}/transcripts?event=compact`, { body });
    }
    const listed = (await (await sheaf.fetch(`${project}/sessions`)).json()) as {
      sessions: { summary: { text: string } | null }[];
    };
    return listed.sessions[0]?.summary?.text ?? '';
  };
}

function cut(start: number, end?: number): Summariser {
  return async (turns) => decode(encode(turns.map(({ text }) => text).join('\n')).slice(start, end));
}

export const summaries: Benchmark = {
  name: 'summaries',
  summary: `Model-labelled decisions of four real coding sessions that stand in a summary of ${TOKENS} tokens. Set SHEAF_SUMMARY_MODEL, _URL and _KEY to add a model.`,
  async run({ data }) {
    const labels: Record<string, Decision[]> = JSON.parse(
      readFileSync(new URL('decisions.json', import.meta.url), 'utf8'),
    ).transcripts;
    const sessions: Labelled[] = [];
    for (const [file, decisions] of Object.entries(labels)) {
      const { turns } = await readTranscript(readFileSync(data('transcripts/claude-code', file), 'utf8'));
      sessions.push({ turns, decisions });
    }
    const rows = [
      await rowOf('The whole session, for scale', cut(0), sessions),
      await rowOf(`Its first ${TOKENS} tokens`, cut(0, TOKENS), sessions),
      await rowOf(`Its last ${TOKENS} tokens`, cut(-TOKENS), sessions),
    ];
    await withServer({}, async (sheaf) => {
      await through(sheaf, 1)([{ role: 'user', text: 'This turn starts the database, off the clock.' }]);
      rows.push(await rowOf('Extractive', through(sheaf, 1), sessions));
      rows.push(
        await rowOf(`Extractive, after ${CHAIN_STEPS} compactions`, through(sheaf, CHAIN_STEPS), sessions),
      );
    });
    const { SHEAF_SUMMARY_MODEL, SHEAF_SUMMARY_URL, SHEAF_SUMMARY_KEY } = process.env;
    if (SHEAF_SUMMARY_MODEL) {
      await withServer({ SHEAF_SUMMARY_MODEL, SHEAF_SUMMARY_URL, SHEAF_SUMMARY_KEY }, async (sheaf) => {
        await sheaf.fetch('/api/projects/warm/memories');
        rows.push(await rowOf(SHEAF_SUMMARY_MODEL, through(sheaf, 1), sessions));
      });
    }
    printTable(['Summariser', 'Decisions kept', 'Most tokens', 'Median ms, with storing the turns'], rows);
  },
};
