import { SheafError } from '../../worker/core/errors';
import { type Client, Handle } from './handle';
import type { ProjectOptions } from './options';
import type { Project } from './project';

/** The projects that one `Sheaf` has opened. */
export class Projects<Opened extends Project> {
  readonly #client: Client;
  readonly #open: (handle: Handle) => Opened;
  readonly #shared = new Map<string, Opened>();
  #latest: Opened | undefined;

  constructor(client: Client, open: (handle: Handle) => Opened) {
    this.#client = client;
    this.#open = open;
  }

  /** One opened with options is not kept, so a server with a session for each visitor does not grow. */
  open(name: string, options?: ProjectOptions): Opened {
    const known = options ? undefined : this.#shared.get(name);
    this.#latest = known?.name === name ? known : this.#open(new Handle(this.#client, name, options ?? {}));
    if (!options) this.#shared.set(name, this.#latest);
    return this.#latest;
  }

  latest(): Opened {
    if (this.#latest) return this.#latest;
    throw new SheafError('invalid', 'No project is open. Call sheaf.project(name) first.');
  }
}
