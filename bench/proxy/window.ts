import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Billing } from '../../test/support/billing';
import type { Format } from '../../test/support/dialogue';
import { type MockProvider, mockProvider } from '../../test/support/provider';
import { clip } from '../../worker/core/budget';
import type { LedgerReport } from '../../worker/core/ledger';
import { costOf, lookUpRates, type Rates } from '../../worker/ledger/prices';
import { type Benchmark, printTable } from '../benchmark';
import { shareFound } from '../memory/server';
import { dialogueOf, type Rig, sum, withRig } from './rig';

const TURNS = 200;
const FIRST_QUESTION = 50;
const QUESTION_EVERY = 5;
const SUMMARISER = 'claude-sonnet-4-5';

interface Question {
  question: string;
  evidence: string[];
}

interface Case {
  /** How many of LoCoMo's lines make one message. */
  lines: number;
  format: Format;
  model: string;
  hasCache: boolean;
}

const CASES: Case[] = [
  { lines: 1, format: 'anthropic', model: 'claude-sonnet-4-5', hasCache: true },
  { lines: 1, format: 'anthropic', model: 'claude-sonnet-4-5', hasCache: false },
  { lines: 6, format: 'anthropic', model: 'claude-sonnet-4-5', hasCache: false },
  { lines: 6, format: 'chat', model: 'gpt-5', hasCache: true },
];

function jsonLines<Line>(path: string): Line[] {
  return readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

function readLocomo(root: string): { lines: string[]; questions: Question[] } {
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .sort();
  const isQuestions = (name: string): boolean => name.endsWith('questions.jsonl');
  const said = files
    .filter((name) => !isQuestions(name))
    .flatMap((name) => jsonLines<{ name: string; content: string }>(join(root, name)));
  return {
    lines: said.map(({ name, content }) => `${name}: ${content}`),
    questions: files.filter(isQuestions).flatMap((name) => jsonLines<Question>(join(root, name))),
  };
}

const textOf = (messages: unknown): string =>
  JSON.stringify(messages).replaceAll('\\n', ' ').replaceAll('\\"', '"');

/** Holds the chat through the proxy. Returns its turns, and each question's share of evidence that was forwarded. */
async function throughProxy(
  rig: Rig,
  project: string,
  { lines: size, format, model, hasCache }: Case,
  root: string,
  billing: Billing,
): Promise<{ turns: string[][]; shares: number[] }> {
  const { lines, questions } = readLocomo(root);
  const chat = dialogueOf(rig, format, project, {
    headers: { 'x-sheaf-mode': 'window' },
    body: { model },
    marksLast: hasCache,
  });
  const turns: string[][] = [];
  const shares: number[] = [];
  let forwarded = '';
  while (turns.length < TURNS) {
    const history = turns.flat().join('');
    const isFolded = ({ evidence }: Question): boolean =>
      shareFound(evidence, history) === 1 && shareFound(evidence, forwarded) === 0;
    const isTime = turns.length >= FIRST_QUESTION && turns.length % QUESTION_EVERY === 0;
    const asked = isTime ? questions.splice(0, questions.findIndex(isFolded) + 1).at(-1) : undefined;
    const [said = '', text = ''] = asked
      ? [asked.question, 'I see.']
      : [0, 1].map(() => lines.splice(0, size).join('\n'));
    rig.provider.script = (request) => billing.answer(request, { text });
    forwarded = textOf((await chat.say(said)).forwarded);
    if (asked) shares.push(shareFound(asked.evidence, forwarded));
    turns.push([said, text]);
    rig.provider.requests.length = 0;
  }
  return { turns, shares };
}

async function direct(rig: Rig, { format, model, hasCache }: Case, turns: string[][]): Promise<Billing> {
  const billing = new Billing({ hasCache });
  const chat = dialogueOf(rig, format, undefined, { body: { model }, marksLast: hasCache });
  for (const [said, text] of turns) {
    rig.provider.script = (request) => billing.answer(request, { text });
    await chat.say(said);
    rig.provider.requests.length = 0;
  }
  return billing;
}

async function rowOf(
  rig: Rig,
  summariser: MockProvider,
  root: string,
  each: Case,
): Promise<(string | number)[]> {
  const { lines, format, model, hasCache } = each;
  const project = `${format}-${lines}-${hasCache}`;
  const [billing, summaries] = [new Billing({ hasCache }), new Billing({ hasCache: false })];
  // The dearest summariser: as costly as the chat's model, and always as long as it may be.
  summariser.script = (request) => summaries.answer(request, { text: clip(request.prompt, 300) });
  const { turns, shares } = await throughProxy(rig, project, each, root, billing);
  const plain = await direct(rig, each, turns);

  const [rates, summariserRates] = (await Promise.all([lookUpRates(model), lookUpRates(SUMMARISER)])) as [
    Rates,
    Rates,
  ];
  const inputCost = ({ bills }: Billing): number =>
    sum(bills.map((usage) => costOf({ ...usage, output: 0 }, rates)));
  const ours = inputCost(billing) + sum(summaries.bills.map((usage) => costOf(usage, summariserRates)));
  const ledger = (await (await rig.sheaf.fetch(`/api/projects/${project}/ledger`)).json()) as LedgerReport;
  return [
    Math.round((plain.bills.at(-1)?.input ?? 0) / TURNS),
    `${model}, ${hasCache ? 'cached' : 'no cache'}`,
    summaries.bills.length,
    `$${inputCost(plain).toFixed(2)}`,
    `$${ours.toFixed(2)}`,
    (ours / inputCost(plain)).toFixed(2),
    `$${(inputCost(plain) - ours).toFixed(2)} / $${ledger.proxy.savedUsd?.toFixed(2)}`,
    `${shares.filter((share) => share === 1).length} of ${shares.length}`,
  ];
}

export const proxyWindow: Benchmark = {
  name: 'proxy-window',
  summary: `The input cost of a ${TURNS}-turn chat in window mode, summariser included, against the same chat sent directly. Its words and questions are LoCoMo's (Maharana and others, 2024). Search is by keyword.`,
  async run({ data }) {
    const summariser = await mockProvider();
    const settings = {
      SHEAF_SUMMARY_MODEL: `anthropic/${SUMMARISER}`,
      SHEAF_SUMMARY_URL: summariser.url,
      SHEAF_SUMMARY_KEY: 'made-up',
      // The cost must not depend on how busy the machine is.
      SHEAF_RECALL_SECONDS: '60',
    };
    const rows: (string | number)[][] = [];
    await withRig(settings, async (rig) => {
      for (const each of CASES) {
        rows.push(await rowOf(rig, summariser, data('locomo'), each));
        console.error(rows.at(-1)?.join(' | '));
      }
    }).finally(() => summariser.close());
    printTable(
      [
        'Tokens a turn',
        'Provider',
        'Folds',
        'Direct',
        'Sheaf',
        'Ratio',
        'Saved: true / ledger',
        'Folded facts forwarded',
      ],
      rows,
    );
  },
};
