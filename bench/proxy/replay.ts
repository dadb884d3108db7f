import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Billing, OPENAI_CACHE_STEP, SHORTEST_CACHED } from '../../test/support/billing';
import { type Dialogue, FORMATS, type Format } from '../../test/support/dialogue';
import type { Reply } from '../../test/support/provider';
import { type Json, textIn } from '../../test/support/wire/wire';
import { type Benchmark, printTable } from '../benchmark';
import { ingest } from '../memory/server';
import { dialogueOf, type Rig, sum, withRig } from './rig';

/** One request of a real run: what was added to the history, and what the model then said. */
interface Round {
  said: string[];
  results: Map<string, string>;
  reply: Required<Pick<Reply, 'text' | 'toolCalls'>>;
}

const FEWEST_ROUNDS = 5;

/** Claude Code's records, as the requests that made them. */
function roundsOf(path: string): Round[] {
  const rounds: Round[] = [];
  let answering: string | undefined;
  let next: Omit<Round, 'reply'> = { said: [], results: new Map() };
  for (const line of readFileSync(path, 'utf8').split('\n').filter(Boolean)) {
    const { type, message } = JSON.parse(line);
    const blocks: Json[] = Array.isArray(message?.content) ? message.content : [];
    if (type === 'user') {
      if (textIn(message.content)) next.said.push(textIn(message.content));
      for (const block of blocks.filter(({ tool_use_id }) => tool_use_id))
        next.results.set(block.tool_use_id, textIn(block.content));
    }
    if (type !== 'assistant') continue;
    if (message.id !== answering && next.said.length + next.results.size > 0) {
      rounds.push({ ...next, reply: { text: '', toolCalls: [] } });
      next = { said: [], results: new Map() };
    }
    answering = message.id;
    const reply = rounds.at(-1)?.reply;
    if (!reply) continue;
    reply.text += textIn(blocks);
    reply.toolCalls.push(
      ...blocks
        .filter((block) => block.type === 'tool_use')
        .map(({ id, name, input }) => ({ id, name, input })),
    );
  }
  return rounds;
}

function addRound(chat: Dialogue, { said, results }: Round, before: Round | undefined): void {
  const outputs = (before?.reply.toolCalls ?? []).map(({ id = '' }): [string, string] => [
    id,
    results.get(id) ?? '',
  ]);
  if (outputs.length > 0) chat.addResults(outputs);
  if (said.length > 0 || outputs.length === 0) chat.add(said.join('\n') || 'Go on.');
}

/** Replays a run with signed thinking on every answer, until it ends or is refused. */
async function replay(
  rig: Rig,
  format: Format,
  rounds: Round[],
  project?: string,
): Promise<{ billing: Billing; retrieved: number }> {
  const billing = new Billing();
  const chat = dialogueOf(rig, format, project, { marksLast: true, body: { stream: true } });
  let retrieved = 0;
  for (const [index, round] of rounds.entries()) {
    addRound(chat, round, rounds[index - 1]);
    rig.provider.script = (request) => billing.answer(request, { ...round.reply, thinking: 'Hm.' });
    const sent = await chat.go().catch(() => undefined);
    rig.provider.requests.length = 0;
    if (!sent) break;
    if (Number(sent.response.headers.get('x-sheaf-retrieved')) > 0) retrieved += 1;
  }
  return { billing, retrieved };
}

/** Whether each request failed to read from the cache what the one before it sent, if that was long enough to cache. */
function missesOf({ bills }: Billing): boolean[] {
  return bills.map(({ cacheRead }, index) => {
    const before = bills[index - 1]?.input ?? 0;
    return before >= SHORTEST_CACHED && cacheRead <= before - OPENAI_CACHE_STEP;
  });
}

export const proxyReplay: Benchmark = {
  name: 'proxy-replay',
  summary:
    'Real Claude Code runs, replayed in memory mode and directly, against a provider that bills by prefix and checks signed thinking. The project remembers all of the runs.',
  async run({ data }) {
    const root = data('transcripts', 'claude-code');
    const files = readdirSync(root, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.jsonl'))
      .map((name) => join(root, name));
    const runs = files
      .filter((path) => !basename(path).startsWith('agent-'))
      .map(roundsOf)
      .filter((rounds) => rounds.length >= FEWEST_ROUNDS);
    const rows: (string | number)[][] = [];
    await withRig({ SHEAF_RECALL_SECONDS: '60' }, async (rig) => {
      for (const format of FORMATS) {
        await ingest(rig.sheaf, format, files);
        const counts: number[][] = [];
        for (const rounds of runs) {
          const plain = missesOf((await replay(rig, format, rounds)).billing);
          const { billing, retrieved } = await replay(rig, format, rounds, format);
          const extra = missesOf(billing).filter((isMiss, index) => isMiss && !plain[index]);
          counts.push([
            rounds.length,
            billing.bills.length,
            retrieved,
            billing.refusals.length,
            plain.filter(Boolean).length,
            extra.length,
          ]);
        }
        rows.push([
          format,
          runs.length,
          ...(counts[0] ?? []).map((_, column) => sum(counts.map((row) => row[column] ?? 0))),
        ]);
      }
    });
    printTable(
      [
        'Format',
        'Runs',
        'Requests',
        'Answered',
        'Given memory',
        'Rejected',
        'Misses, direct',
        'Misses that direct lacks',
      ],
      rows,
    );
  },
};
