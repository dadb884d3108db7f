import { installation } from '../../test/support/sheaf';
import { type Benchmark, median, printTable } from '../benchmark';
import {
  type Contender,
  codegraphContender,
  ripgrepContenders,
  sheafContender,
  tilthContender,
} from './contenders';
import { o200k, type Sample, samplesOf } from './samples';

const REPOS = ['hono', 'gin', 'flask', 'ripgrep', 'gson'];
const SAMPLES_PER_REPO = 10;

/** For each question, the tokens of each contender's answer. Nothing where the answer was not complete. */
type Scores = Map<string, number | undefined>[];

/** Every true call's file is named, and its line or the function that holds it. */
function namesAllCallers(reply: string, { calls }: Sample): boolean {
  const words = new Set(reply.match(/[\w$]+/g));
  return calls.every(
    ({ file, line, caller }) =>
      reply.includes(file) && (words.has(String(line)) || words.has(caller?.replace('#', '') ?? '')),
  );
}

function showsWholeBody(reply: string, { body }: Sample): boolean {
  return body.every((line) => reply.includes(line));
}

async function score(
  contenders: Contender[],
  question: 'callers' | 'body',
  sample: Sample,
): Promise<Scores[number]> {
  const isComplete = question === 'callers' ? namesAllCallers : showsWholeBody;
  const scores: Scores[number] = new Map();
  const answers = await Promise.all(contenders.map((asked) => Promise.all(asked[question]?.(sample) ?? [])));
  for (const [at, contender] of contenders.entries()) {
    const replies = answers[at] ?? [];
    const sizes = replies.filter((reply) => isComplete(reply, sample)).map(o200k);
    if (replies.length > 0) scores.set(contender.name, sizes.length > 0 ? Math.min(...sizes) : undefined);
  }
  return scores;
}

function report(title: string, scores: Scores): void {
  const medianOf = (name: string, rows: Scores): number => median(rows.flatMap((row) => row.get(name) ?? []));
  const rows = [...(scores[0]?.keys() ?? [])].map((name) => {
    const complete = scores.filter((row) => row.get(name) !== undefined);
    const both = complete.filter((row) => row.get('Sheaf') !== undefined);
    const paired = name === 'Sheaf' ? '' : `${medianOf(name, both)} against ${medianOf('Sheaf', both)}`;
    return [name, `${complete.length} of ${scores.length}`, medianOf(name, complete), paired];
  });
  printTable([title, 'Complete', 'Median tokens', 'Where Sheaf is complete too'], rows);
}

export const tokens: Benchmark = {
  name: 'tokens',
  summary:
    "o200k tokens to learn a function's callers, and to read one in a large file, over functions drawn at random.",
  async run({ repo, data }) {
    const sheaf = installation();
    const callers: Scores = [];
    const bodies: Scores = [];
    try {
      for (const name of REPOS) {
        const root = repo(name);
        const { project } = await sheaf.up(root);
        const contenders = [
          sheafContender((tool, args) => sheaf.tool(project, tool, args)),
          ...(await ripgrepContenders(root)),
          // It writes its index into the folder, so it gets a copy of its own.
          await codegraphContender(repo(name)),
          tilthContender(root),
        ];
        const wanted = bodies.length + SAMPLES_PER_REPO;
        let asked = 0;
        for await (const sample of samplesOf(root, data('calls', `${name}.jsonl`))) {
          if (asked++ < SAMPLES_PER_REPO) callers.push(await score(contenders, 'callers', sample));
          if (sample.isInLargeFile) bodies.push(await score(contenders, 'body', sample));
          if (bodies.length >= wanted) break;
        }
      }
    } finally {
      await sheaf.stop();
    }
    report("A function's callers", callers);
    report('One function in a large file', bodies);
  },
};
