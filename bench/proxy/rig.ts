import { Dialogue, type DialogueOptions, type Format } from '../../test/support/dialogue';
import { type MockProvider, mockProvider } from '../../test/support/provider';
import { type Sheaf, withServer } from '../memory/server';

/** A server whose proxy forwards to a mock provider. */
export interface Rig {
  sheaf: Sheaf;
  provider: MockProvider;
}

export async function withRig(
  settings: Record<string, string | undefined>,
  work: (rig: Rig) => Promise<void>,
): Promise<void> {
  const provider = await mockProvider();
  try {
    await withServer({ ...provider.settings, ...settings }, async (sheaf) => {
      // Recall has a deadline, which a database that is still starting would miss.
      await sheaf.fetch('/api/projects/default/memories');
      await work({ sheaf, provider });
    });
  } finally {
    provider.close();
  }
}

/** A conversation through the proxy in `project`. With no project, one straight with the provider. */
export function dialogueOf(
  { sheaf, provider }: Rig,
  format: Format,
  project: string | undefined,
  options: Partial<DialogueOptions> = {},
): Dialogue {
  if (!project) return new Dialogue({ ...options, url: provider.url, provider, format });
  const headers = { 'x-sheaf-token': sheaf.token(), 'x-sheaf-project': project, ...options.headers };
  return new Dialogue({ ...options, url: sheaf.url, provider, format, headers });
}

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
