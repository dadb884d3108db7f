import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sheaf } from './metered';

export interface Action {
  name: string;
  /** How often it is measured, and how often one person does it in a working day. */
  samples: number;
  daily: number;
  viaProxy?: boolean;
  run(sample: number): Promise<unknown>;
}

const TURN_CHARACTERS = 1000;
const SYMBOLS = ['Hono', 'Context', 'compose', 'getPath', 'HonoRequest'];

/** Real prose, in turns that never repeat. */
export function turnsOf(docs: string): () => string {
  const files = readdirSync(docs, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.rst'),
  );
  const text = files.map((name) => readFileSync(join(docs, name), 'utf8')).join('\n');
  let taken = 0;
  return () => {
    const start = (taken++ * TURN_CHARACTERS) % (text.length - TURN_CHARACTERS);
    return `${taken}. ${text.slice(start, start + TURN_CHARACTERS)}`;
  };
}

export async function post(sheaf: Sheaf, path: string, body: unknown, session = 'none'): Promise<void> {
  const headers = { 'x-sheaf-session': session, 'x-sheaf-token': sheaf.token(), 'x-sheaf-project': 'hono' };
  const response = await sheaf.fetch(path, { body, headers: { ...headers, 'x-api-key': 'made-up' } });
  const text = await response.text();
  if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text}`);
}

export const linesOf = (turns: string[]): string =>
  turns
    .map((content, index) => JSON.stringify({ role: index % 2 ? 'assistant' : 'user', content }))
    .join('\n');

/** What one person does in a day, on a checkout of hono. */
export function dailyActions(sheaf: Sheaf, repo: string, nextTurn: () => string): Action[] {
  const tool = (name: string, args: object): Promise<void> =>
    post(sheaf, `/api/projects/hono/tools/${name}`, args, 'work');
  const callers = (sample: number): Promise<void> =>
    tool('graph', { relation: 'callers', target: SYMBOLS[sample % SYMBOLS.length] });
  const transcript = '/api/projects/hono/transcripts';
  const messages: object[] = [];
  return [
    { name: 'First sync of a repo', samples: 1, daily: 0.05, run: () => sheaf.up(repo, '--project', 'hono') },
    { name: 'Code query', samples: 100, daily: 200, run: callers },
    {
      name: 'Saved file, then a query',
      samples: 30,
      daily: 150,
      run(sample) {
        appendFileSync(join(repo, 'src/context.ts'), `export const added${sample} = () => ${sample}\n`);
        return callers(sample);
      },
    },
    {
      name: 'Exchange sent by a hook',
      samples: 100,
      daily: 80,
      run: (sample) => post(sheaf, transcript, linesOf([nextTurn(), nextTurn()]), `talk-${sample % 5}`),
    },
    {
      name: 'End of a session',
      samples: 5,
      daily: 4,
      run: (sample) => post(sheaf, `${transcript}?event=end`, linesOf([nextTurn()]), `talk-${sample}`),
    },
    {
      name: 'Note',
      samples: 20,
      daily: 5,
      run: () => tool('save_context', { text: nextTurn().slice(0, 300) }),
    },
    {
      name: 'get_project_context',
      samples: 20,
      daily: 20,
      run: () => tool('get_project_context', { task: nextTurn().slice(0, 200) }),
    },
    {
      name: 'Proxied request with a new prompt',
      samples: 20,
      daily: 300,
      viaProxy: true,
      async run() {
        messages.push({ role: 'user', content: nextTurn().slice(0, 300) });
        await post(sheaf, '/v1/messages', { model: 'claude-sonnet-4-5', max_tokens: 99, messages }, 'chat');
        messages.push({ role: 'assistant', content: 'Done.' });
      },
    },
  ];
}
