import { execFile, execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findRipgrep } from '../../cli/checkout/source/ripgrep';
import { scratchFolder } from '../../test/support/folders';
import { ROOT } from '../../test/support/sheaf';
import { codegraphProgram } from '../speed/processes';
import type { Sample } from './samples';

const TILTH_VERSION = '0.12.0';

/** Each way that a tool offers to ask. The cheapest complete one counts. */
type Ways = (sample: Sample) => Promise<string>[];

export interface Contender {
  name: string;
  callers: Ways;
  body?: Ways;
}

/** What a program prints, whether or not it fails, without the scratch folder's long path. */
function output(program: string, root: string, ...args: string[]): Promise<string> {
  return new Promise((resolve) => {
    const child = execFile(program, args, { cwd: root, maxBuffer: 1 << 28 }, (_, stdout) =>
      resolve(stdout.replaceAll(root, '.')),
    );
    child.stdin?.end();
  });
}

async function joined(...replies: (Promise<string> | string)[]): Promise<string> {
  return (await Promise.all(replies)).join('\n');
}

export function sheafContender(call: (tool: string, args: object) => Promise<string>): Contender {
  // A reply that was cut says so, and the agent then pays for a second one.
  const ask = async (tool: string, args: object): Promise<string> => {
    const reply = await call(tool, args);
    return /^… /m.test(reply) ? joined(reply, call(tool, { ...args, budget: 12_000 })) : reply;
  };
  // So does one that lists candidates.
  const about = async (
    { file, name, line }: Sample,
    askOf: (target: string) => Promise<string>,
  ): Promise<string> => {
    const reply = await askOf(`${file}#${name}`).catch((error: Error) => error.message);
    return reply.includes(' is ambiguous') ? joined(reply, askOf(`${file}:${line}`)) : reply;
  };
  return {
    name: 'Sheaf',
    callers: (sample) => [about(sample, (target) => ask('graph', { relation: 'callers', target }))],
    body: (sample) => [about(sample, (target) => ask('read', { paths: [target] }))],
  };
}

/** It reads only the files that hold a true call, which an agent could not know. */
export async function ripgrepContenders(root: string): Promise<Contender[]> {
  const rg = await findRipgrep();
  const grep = (name: string, path: string): Promise<string> => output(rg, root, '-nwF', '--', name, path);
  const whole = (file: string): string => readFileSync(join(root, file), 'utf8');
  return [
    {
      name: '`rg -n` and whole files',
      callers: ({ name, calls }) => [
        joined(grep(name, '.'), ...[...new Set(calls.map(({ file }) => file))].map(whole)),
      ],
      body: ({ name, file }) => [joined(grep(name, file), whole(file))],
    },
    { name: '`rg -n` alone', callers: ({ name }) => [grep(name, '.')] },
  ];
}

export async function codegraphContender(root: string): Promise<Contender> {
  const codegraph = codegraphProgram(scratchFolder());
  const run = (...args: string[]): Promise<string> =>
    codegraph(root, ...args, '--path', root).then(
      ({ stdout }) => stdout.replaceAll(root, '.'),
      () => '',
    );
  await codegraph(root, 'init', root);
  return {
    name: 'CodeGraph',
    callers: ({ name, file }) => [run('callers', name, '--file', file, '--limit', '500')],
    body: ({ name, file }) => [run('node', name, '--file', file)],
  };
}

export function tilthContender(root: string): Contender {
  const folder = join(ROOT, 'node_modules/.cache/sheaf/tilth');
  const bin = join(folder, 'bin/tilth');
  if (!existsSync(bin)) {
    execFileSync('cargo', ['install', 'tilth', '--locked', '--version', TILTH_VERSION, '--root', folder]);
  }
  const run = (...args: string[]): Promise<string> => output(bin, root, ...args);
  return {
    name: 'tilth',
    callers: ({ name }) => [
      run(name, '--callers', '--expand=0'),
      run(name, '--callers', '--full', '--expand=0'),
    ],
    body: ({ name, file, range }) => [
      run(name, '--glob', file, '--expand=1'),
      joined(run(name, '--glob', file, '--expand=0'), run(file, '--section', range)),
    ],
  };
}
