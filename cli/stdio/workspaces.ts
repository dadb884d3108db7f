import { openAndFlush } from '../capture/flush';
import { findHolder } from '../home/lock';
import { refuseIfOff } from '../home/off';
import { isHomeOrAbove } from '../home/places';
import type { Workspace } from '../workspace';
import { ensureLink, linkLockOf } from '../workspace/linking';

export interface WorkspaceOptions {
  project?: string;
  allowEdit: boolean;
}

/** The workspaces of a long-running `sheaf mcp`. An agent moves between worktrees, and servers come and go. */
export class Workspaces {
  readonly #options: WorkspaceOptions;
  readonly #linked = new Map<string, Promise<Workspace>>();

  constructor(options: WorkspaceOptions) {
    this.#options = options;
  }

  /** The workspace at `folder`, with its server running. */
  open(folder: string): Promise<Workspace> {
    return openAndFlush(folder, this.#options.project);
  }

  /** The same, synced and linked. While its link lasts, this asks neither git nor the server. */
  async openLinked(folder: string): Promise<Workspace> {
    refuseIfOff(folder);
    const known = await this.#linked.get(folder)?.catch(() => undefined);
    if (known && (await findHolder(linkLockOf(known.checkout)))) return known;
    const opening = this.open(folder).then(async (workspace) => {
      if (!isHomeOrAbove(workspace.checkout.root)) await ensureLink(workspace, this.#options);
      return workspace;
    });
    this.#linked.set(folder, opening);
    return opening;
  }

  forget(folder: string): void {
    this.#linked.delete(folder);
  }
}
