import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../../test/support/folders';
import { countTokens } from '../../worker/core/budget';
import { offerOf } from '../../worker/tools/listing';
import { type Benchmark, printTable } from '../benchmark';
import { o200k } from './samples';

const CORPORA: [label: string, repo: string, files: RegExp][] = [
  ['English prose', 'fastapi', /^docs\/en\/.*\.md$/],
  ['Chinese, Japanese, Korean and Russian prose', 'fastapi', /^docs\/(zh|ja|ko|ru)\/.*\.md$/],
  ['TypeScript', 'hono', /\.ts$/],
  ['Go', 'gin', /\.go$/],
  ['Rust', 'ripgrep', /\.rs$/],
  ['Lock files', 'hono', /\.lock$/],
];

export const counter: Benchmark = {
  name: 'counter',
  summary: "Sheaf's token counter against gpt-tokenizer's o200k, file by file, and what the tool list costs.",
  async run({ repo }) {
    const roots = new Map([...new Set(CORPORA.map(([, name]) => name))].map((name) => [name, repo(name)]));
    const rows = CORPORA.map(([label, name, files]) => {
      const root = roots.get(name) ?? '';
      const paths = git(root, 'ls-files', '-z')
        .split('\0')
        .filter((path) => files.test(path));
      const texts = paths.map((path) => readFileSync(join(root, path), 'utf8')).filter(Boolean);
      const before = process.cpuUsage();
      const counts = texts.map((text) => countTokens(text));
      const speed = Buffer.byteLength(texts.join('')) / process.cpuUsage(before).user;
      const errors = texts.map((text, at) => 100 * ((counts[at] ?? 0) / o200k(text) - 1));
      return [
        label,
        texts.length,
        `${Math.min(...errors).toFixed(2)}%`,
        `${Math.max(...errors).toFixed(2)}%`,
        speed.toFixed(0),
      ];
    });
    printTable(['Text', 'Files', 'Lowest error', 'Highest error', 'MB per CPU second'], rows);

    const costs = [false, true].map((editing) => {
      const { tools, instructions } = offerOf({ editing });
      const [listed, told] = [o200k(JSON.stringify(tools)), o200k(instructions)];
      return [editing ? 'on' : 'off', tools.length, listed, told, listed + told];
    });
    printTable(['Editing', 'Tools', 'Their definitions', 'Instructions', 'Total'], costs);
  },
};
