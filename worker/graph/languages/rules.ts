import type { Snapshot } from '../snapshot';

/** What the resolver must be told about a language. */
export interface ImportRules {
  /** The file that `specifier` names when `importer` imports it, if it is in the snapshot. */
  locate(specifier: string, importer: string, snapshot: Snapshot): string | undefined;
  /** A module that is reached as a member of another without being exported by it. */
  submodule?(module: string, name: string, snapshot: Snapshot): string | undefined;
}
