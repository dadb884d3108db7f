import { join } from 'node:path';
import { installation, ROOT } from '../../test/support/sheaf';
import type { MemoryStatus } from '../../worker/core/memory';

export type Sheaf = ReturnType<typeof installation>;

/** Settings for the default local embedder, whose model is fetched once for all runs. */
const DEFAULT_EMBEDDER = {
  SHEAF_EMBEDDING_MODEL: undefined,
  SHEAF_MODELS: process.env.SHEAF_MODELS ?? join(ROOT, 'node_modules/.cache/sheaf/models'),
  HF_ENDPOINT: process.env.HF_ENDPOINT,
  NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
};

export const MODES = { 'keyword only': {}, 'default embedder': DEFAULT_EMBEDDER };

export async function withServer<Result>(
  settings: Record<string, string | undefined>,
  work: (sheaf: Sheaf) => Promise<Result>,
): Promise<Result> {
  const sheaf = installation(settings);
  try {
    await sheaf.up();
    return await work(sheaf);
  } finally {
    await sheaf.stop();
  }
}

export async function ingest(sheaf: Sheaf, project: string, files: string[]): Promise<void> {
  await sheaf.text(['ingest-transcript', ...files, '--project', project]);
  await untilEmbedded(sheaf, project);
}

export async function untilEmbedded(sheaf: Sheaf, project: string): Promise<void> {
  for (;;) {
    const status = (await (
      await sheaf.fetch(`/api/projects/${project}/memory/status?wait`)
    ).json()) as MemoryStatus;
    if (status.pending === 0) return;
    if (status.stalled) throw new Error(status.reason);
  }
}

const squeezed = (text: string): string => text.replace(/\s+/g, '');

/** The share of `evidence` that stands whole in `reply`, whitespace aside. */
export function shareFound(evidence: string[], reply: string): number {
  const text = squeezed(reply);
  return evidence.filter((piece) => text.includes(squeezed(piece))).length / evidence.length;
}

export function percent(shares: number[]): string {
  return ((100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length).toFixed(1);
}
