import { serverUrl } from '../client/address';
import type { Server } from '../client/connection';
import { findServer, resolveNamedServer } from '../servers';
import { DIALECTS } from './dialects';
import { withFiles } from './files';
import type { Project } from './node-project';
import type { ProjectOptions, SheafOptions } from './options';
import { Projects } from './projects';
import type { ToolInput, ToolReply } from './tools';

export type { Project, SyncReport, Watcher, WatchOptions } from './node-project';
export * from './shared';

async function resolveServer({ url, token, fetch }: SheafOptions): Promise<Server> {
  if (url && token) return { url: serverUrl(url, 'The url option'), token, fetch };
  const found = await (url ? resolveNamedServer(url, 'The url option') : findServer());
  return { ...found, token: token ?? found.token, fetch };
}

/** A client of one Sheaf server. */
export class Sheaf {
  readonly #projects: Projects<Project>;

  constructor(options: SheafOptions = {}) {
    const { provider, mode } = options;
    const apiKey = options.apiKey ?? (provider && process.env[DIALECTS[provider]?.keyVariable]);
    // Looked up for each call, because the local server may have stopped, or come back on another port.
    this.#projects = new Projects(
      { provider, mode, apiKey, server: () => resolveServer(options) },
      withFiles,
    );
  }

  /** A session in a project. Without options, one name always gives the same session. */
  project(name: string, options?: ProjectOptions): Project {
    return this.#projects.open(name, options);
  }

  /** The `stats` of the project that was opened last. */
  async stats(input?: ToolInput<'stats'>): Promise<ToolReply<'stats'>> {
    return this.#projects.latest().stats(input);
  }
}
