import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { extractFacts } from '../cli/parse/extract';
import { git } from '../test/support/folders';
import { installation } from '../test/support/sheaf';
import { roleOf } from '../worker/core/file-roles';
import { append } from '../worker/graph/file-index';
import { type Benchmark, median, printTable } from './benchmark';

const APPLICATIONS = ['mealie', 'umami', 'lobsters'];
const SOURCE_FILE = /\.([cm]?[jt]sx?|py|rb|rake|erb|vue|svelte|go|java|rs)$/;
/** How many names of each kind are taken from an application. */
const SAMPLE: Record<string, number> = { function: 8, method: 8, class: 7, field: 7 };
const NAMES = 30;
const MOST_USERS = 5;
const BUDGET = 1500;

interface Name {
  name: string;
  kind: string;
  path: string;
  line: number;
  /** The other source files in which it stands as a whole word. */
  users: string[];
}

interface Outcome {
  users: number;
  named: number;
  broken: string;
  carried: string;
  tokens: number;
}

/** The names that are defined once and stand in a few other files, in an order that `seed` alone decides. */
async function chooseNames(texts: Map<string, string>, seed: string): Promise<Name[]> {
  const holders = new Map<string, string[]>();
  const defined = new Map<string, Omit<Name, 'users'>[]>();
  for (const [path, text] of texts) {
    for (const word of new Set(text.match(/\w+/g))) append(holders, word, path);
    for (const { name, kind, line } of (await extractFacts(path, text)).definitions)
      append(defined, name, { name, kind, path, line });
  }
  const rankOf = ({ name }: Name): string => createHash('sha1').update(`${seed}${name}`).digest('hex');
  const candidates = [...defined.values()]
    .flatMap((all) => (all.length === 1 ? all : []))
    .filter(({ kind, path }) => kind in SAMPLE && roleOf(path) === 'source')
    .filter(({ name, path, line }) => texts.get(path)?.split('\n')[line - 1]?.includes(name))
    .map((each) => ({ ...each, users: (holders.get(each.name) ?? []).filter((path) => path !== each.path) }))
    .filter(({ users }) => users.length > 0 && users.length <= MOST_USERS)
    .sort((left, right) => rankOf(left).localeCompare(rankOf(right)));
  const even = Object.entries(SAMPLE).flatMap(([kind, count]) =>
    candidates.filter((each) => each.kind === kind).slice(0, count),
  );
  return [...new Set([...even, ...candidates])].slice(0, NAMES);
}

async function measure(root: string, review: () => Promise<string>): Promise<Outcome[]> {
  const paths = git(root, 'ls-files')
    .split('\n')
    .filter((path) => SOURCE_FILE.test(path) && !['vendored', 'generated'].includes(roleOf(path)));
  const texts = new Map(paths.map((path) => [path, readFileSync(join(root, path), 'utf8')]));
  const levelOf = (reply: string): string => /Risk (\w+)/.exec(reply)?.[1] ?? '';
  const outcomes: Outcome[] = [];
  for (const { name, kind, path, line, users } of await chooseNames(texts, process.env.SEED ?? '')) {
    const renamed = (text = ''): string => text.replace(new RegExp(`\\b${name}\\b`, 'g'), `${name}2`);
    const lines = texts.get(path)?.split('\n') ?? [];
    writeFileSync(join(root, path), lines.with(line - 1, renamed(lines[line - 1])).join('\n'));
    const broken = await review();
    for (const file of [path, ...users]) writeFileSync(join(root, file), renamed(texts.get(file)));
    const carried = await review();
    for (const file of [path, ...users]) writeFileSync(join(root, file), texts.get(file) ?? '');
    const missed = users.filter((user) => !broken.includes(user));
    if (missed.length > 0 || levelOf(broken) !== 'high' || levelOf(carried) === 'high') {
      const unnamed = missed.length > 0 ? `, not named: ${missed.join(' ')}` : '';
      console.log(
        `- ${kind} ${name} in ${path}: ${levelOf(broken)} when broken, ${levelOf(carried)} when carried through${unnamed}`,
      );
      if (process.env.SHOW) console.log(levelOf(carried) === 'high' ? carried : broken);
    }
    outcomes.push({
      users: users.length,
      named: users.length - missed.length,
      broken: levelOf(broken),
      carried: levelOf(carried),
      tokens: countTokens(broken),
    });
  }
  return outcomes;
}

function rowOf(label: string, outcomes: Outcome[]): (string | number)[] {
  const sum = (of: (outcome: Outcome) => number | boolean): number =>
    outcomes.reduce((total, outcome) => total + Number(of(outcome)), 0);
  const share = (part: number, whole: number): string =>
    `${Math.round((100 * part) / whole)}% (${part} of ${whole})`;
  return [
    label,
    share(
      sum(({ named }) => named),
      sum(({ users }) => users),
    ),
    sum(({ broken }) => broken === 'low'),
    share(
      sum(({ broken }) => broken === 'high'),
      outcomes.length,
    ),
    sum(({ carried }) => carried === 'high'),
    median(outcomes.map(({ tokens }) => tokens)),
  ];
}

export const renames: Benchmark = {
  name: 'renames',
  summary:
    'What review says, in 1,500 tokens, when a name is changed only where it is defined, and then everywhere. SEED picks other names.',
  async run({ repo }) {
    const sheaf = installation();
    const results = new Map<string, Outcome[]>();
    try {
      for (const name of APPLICATIONS) {
        const root = repo(name);
        const { project } = await sheaf.up(root);
        results.set(name, await measure(root, () => sheaf.tool(project, 'review', { budget: BUDGET })));
      }
    } finally {
      await sheaf.stop();
    }
    console.log();
    printTable(
      [
        'Application',
        'Files named',
        'Broken, called low',
        'Broken, called high',
        'Carried through, called high',
        'Median tokens',
      ],
      [
        ...[...results].map(([name, outcomes]) => rowOf(name, outcomes)),
        rowOf('all', [...results.values()].flat()),
      ],
    );
  },
};
