import { SheafError } from '../../worker/core/errors';
import type { ProjectOptions, SheafOptions } from './options';
import type { Project } from './project';
import { Projects } from './projects';
import type { ToolInput, ToolReply } from './tools';

export * from './shared';
export type { Project };

/** A client of one Sheaf server, for Workers and anywhere else that has `fetch`. */
export class Sheaf {
  readonly #projects: Projects<Project>;

  constructor({ url, token, fetch, ...options }: SheafOptions = {}) {
    if (!url || !token) {
      throw new SheafError(
        'invalid',
        'Outside Node there is no local server. Give new Sheaf() a url and a token.',
      );
    }
    const server = { url: url.replace(/\/+$/, ''), token, fetch };
    this.#projects = new Projects({ ...options, server: async () => server }, (handle) => handle.project());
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
