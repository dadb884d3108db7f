import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildRelease } from '../../test/releases/build';
import type { EdgeRecord } from '../../worker/core/graph-records';
import { type Benchmark, printTable } from '../benchmark';
import { APPLICATIONS, exportGraphs } from './exports';

/** 0.1.0, which knew no framework. */
const BASELINE = '823915f598dd758741f5c41be8d642090e875284';
const SEED = 'a';
const PER_KIND = 20;
const EDGE_KINDS = ['CALLS', 'REFERENCES'];

/** The first that fits decides. The sample takes as many of each, so that the rare kinds are judged too. */
const KINDS: [name: string, fits: (edge: EdgeRecord) => boolean][] = [
  ['Routes', ({ name }) => /^[A-Z]+ \//.test(name)],
  ['Template names, jobs and events', ({ address }) => address !== undefined],
  ['Code in components and templates', ({ file }) => /\.(vue|erb|html)$/.test(file)],
  ['Fields', ({ use }) => use === 'read' || use === 'write'],
  ['Other conventions', () => true],
];

function keyOf(application: string, { file, line, name, defFile, defLine }: EdgeRecord): string {
  return `${application} ${file}:${line} ${name} -> ${defFile}:${defLine}`;
}

function rankOf(key: string): string {
  return createHash('sha256').update(`${SEED} ${key}`).digest('hex');
}

/** Each line is `right` or `wrong`, and an edge. */
function readLabels(): Map<string, boolean> {
  const lines = readFileSync(new URL('edge-labels.txt', import.meta.url), 'utf8').split('\n');
  return new Map(lines.map((line) => [line.slice('right '.length), line.startsWith('right')]));
}

export const applicationEdges: Benchmark = {
  name: 'application-edges',
  summary:
    'A seeded sample of the edges in three applications that 0.1.0 did not have. It is model-labelled.',
  async run(inputs) {
    const names = Object.keys(APPLICATIONS);
    const folders = names.map((name) => inputs.repo(name));
    const oldCli = join(await buildRelease(BASELINE), 'dist/cli/main.js');
    const keyed = (graphs: EdgeRecord[][]): Map<string, EdgeRecord> =>
      new Map(graphs.flatMap((edges, at) => edges.map((edge) => [keyOf(names[at] ?? '', edge), edge])));
    const before = keyed(await exportGraphs(folders, EDGE_KINDS, oldCli));
    const added = [...keyed(await exportGraphs(folders, EDGE_KINDS))].filter(([key]) => !before.has(key));
    const labels = readLabels();
    const unlabelled: string[] = [];
    const rows = KINDS.map((kind) => {
      const keys = added
        .filter(([, edge]) => KINDS.find(([, fits]) => fits(edge)) === kind)
        .map(([key]) => key);
      const ranked = keys.map((key) => `${rankOf(key)} ${key}`).sort();
      const sample = ranked.slice(0, PER_KIND).map((line) => line.slice(line.indexOf(' ') + 1));
      unlabelled.push(...sample.filter((key) => !labels.has(key)));
      const count = (label: boolean | undefined): number =>
        sample.filter((key) => labels.get(key) === label).length;
      return [kind[0], keys.length, count(true), count(false), count(undefined)];
    });
    printTable(['Kind', 'New edges', 'Right', 'Wrong', 'Not labelled'], rows);
    if (unlabelled.length > 0)
      console.log(`To label in bench/routes/edge-labels.txt:\n${unlabelled.join('\n')}\n`);
  },
};
