// npm run bench -- [NAME…] [--repos FOLDER] [--data FOLDER] [--large FOLDER] [--earlier MAIN_JS] [--django FOLDER] [--minutes N]
import { cpus, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import setUpScratch from '../test/support/setup';
import { ROOT } from '../test/support/sheaf';
import { messageOf } from '../worker/core/errors';
import type { Inputs } from './benchmark';
import { BENCHMARKS } from './index';
import { copyOfRepo, repoAtCommit } from './repos';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    repos: { type: 'string' },
    data: { type: 'string' },
    large: { type: 'string' },
    earlier: { type: 'string' },
    django: { type: 'string' },
    minutes: { type: 'string', default: '20' },
  },
});

const clones = resolve(values.repos ?? join(ROOT, 'node_modules/.cache/sheaf/repos'));
const inputs: Inputs = {
  minutes: Number(values.minutes),
  earlier: values.earlier && resolve(values.earlier),
  repo: (name) => copyOfRepo(clones, name),
  repoAt: (name, github, commit) => repoAtCommit(clones, name, github, commit),
  large() {
    if (!values.large)
      throw new Error('This benchmark needs --large FOLDER: a repo of 20,000 source files or more.');
    return resolve(values.large);
  },
  django() {
    if (!values.django)
      throw new Error(
        "This benchmark needs --django FOLDER: Django 5.2's source distribution from PyPI, unpacked.",
      );
    return resolve(values.django);
  },
  data(...segments) {
    if (!values.data)
      throw new Error('This benchmark needs --data FOLDER. docs/figures.md says what it holds.');
    return resolve(values.data, ...segments);
  },
};

const names = BENCHMARKS.map(({ name }) => name);
const unknown = positionals.find((name) => !names.includes(name));
if (unknown) throw new Error(`There is no benchmark ${unknown}. Choose from: ${names.join(', ')}.`);

process.once('exit', setUpScratch());
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}\n`,
);
for (const { name, summary, isLong, run } of BENCHMARKS) {
  if (positionals.length > 0 ? !positionals.includes(name) : isLong) continue;
  console.log(`## ${name}\n\n${summary}\n`);
  await run(inputs).catch((error: unknown) => {
    console.error(`${name} failed: ${messageOf(error)}\n`);
    process.exitCode = 1;
  });
}
