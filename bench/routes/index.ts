import { readFileSync } from 'node:fs';
import type { NodeRecord } from '../../worker/core/graph-records';
import { type Benchmark, printTable } from '../benchmark';
import { APPLICATIONS, exportGraphs } from './exports';

/** Without the optional format and the last slash, which frameworks print as they like. */
function plain(route: string): string {
  return route.replace(/\(\.:format\)$/, '').replace(/(?<=\S)\/$/, '');
}

export const routes: Benchmark = {
  name: 'routes',
  summary:
    "The routes in `sheaf export graph`, against each framework's own list, which a script beside this one wrote.",
  async run(inputs) {
    const folders = Object.keys(APPLICATIONS).map((name) => inputs.repo(name));
    const graphs = await exportGraphs<NodeRecord>(folders, ['File', 'Class', 'Function', 'Constant']);
    const missed: string[] = [];
    const rows = Object.entries(APPLICATIONS).map(([name, framework], at) => {
      const list = readFileSync(new URL(`lists/${name}.txt`, import.meta.url), 'utf8');
      const listed = new Set(list.trim().split('\n').map(plain));
      // mealie's list is of its backend, and its pages are Nuxt's.
      const nodes = (graphs[at] ?? []).filter(({ file }) => !file?.endsWith('.vue'));
      const addresses = nodes.flatMap((node) => node.addresses ?? []);
      const found = new Set(addresses.filter((address) => /^[A-Z]+ \//.test(address)).map(plain));
      const absent = [...listed].filter((route) => !found.has(route));
      const extra = [...found].filter((route) => !listed.has(route));
      missed.push(
        ...absent.map((route) => `${name} lacks ${route}`),
        ...extra.map((route) => `${name} adds ${route}`),
      );
      return [
        `${name} (${framework})`,
        listed.size,
        (100 * (1 - absent.length / listed.size)).toFixed(1),
        extra.length,
      ];
    });
    printTable(['Application', 'Routes', 'Found', 'Not in the list'], rows);
    console.log(`${missed.join('\n')}\n`);
  },
};
