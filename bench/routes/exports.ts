import { installation } from '../../test/support/sheaf';

export const APPLICATIONS = { mealie: 'FastAPI', umami: 'Next.js', lobsters: 'Rails' };

/** The records of each folder's graph, by today's build or by the one at `cli`. */
export async function exportGraphs<Row>(folders: string[], kinds: string[], cli?: string): Promise<Row[][]> {
  const sheaf = installation({}, cli);
  const graphs: Row[][] = [];
  try {
    for (const cwd of folders) {
      const text = await sheaf.text(['export', 'graph', '--kinds', ...kinds], { cwd });
      graphs.push(text.split('\n').map((line) => JSON.parse(line)));
    }
  } finally {
    await sheaf.stop();
  }
  return graphs;
}
