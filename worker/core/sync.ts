import * as z from 'zod';
import { LIMITS } from './limits';

/** Names one file's facts: a hash of its content, its language and the extractor's version. */
export const FactsKey = z.string().regex(/^[0-9a-f]{24}$/);
export const CheckoutId = z.string().regex(/^[0-9a-f]{16}$/);

/** Git's name for a commit or a file's content. A text is stored under the latter. */
export const ObjectId = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/);
export const Path = z.string().min(1).max(LIMITS.pathCharacters);
export const BranchName = z.string().min(1).max(1024);
const SnapshotId = z.string().max(64);
const Commit = z.string().max(64).nullable();

export const FactsKeys = z.object({ keys: z.array(FactsKey).max(LIMITS.filesPerCheckout) });

/** What a project holds of some facts keys. */
export interface Holdings {
  missing: string[];
  /** Those that it holds for a file that could not be parsed. */
  skipped: [key: string, reason: string][];
}

/** Moves a checkout from one whole snapshot to the next. */
export const SnapshotChange = z.object({
  root: Path,
  branch: z.string().max(1024).nullable(),
  commit: Commit,
  /** The remote's branch that a detached HEAD is at. */
  standsFor: BranchName.optional(),
  /** The remote's default branch, if the clone knows it. `isFresh` if that comes from the git host just now. */
  trunk: z.object({ name: BranchName, isFresh: z.boolean() }).optional(),
  /** The snapshot that this change applies to, or null to replace whatever is there. */
  base: SnapshotId.nullable(),
  snapshot: SnapshotId,
  set: z.array(z.tuple([Path, FactsKey])).max(LIMITS.filesPerCheckout),
  remove: z.array(Path).max(LIMITS.filesPerCheckout),
});
export type SnapshotChange = z.infer<typeof SnapshotChange>;

export interface SnapshotReceipt {
  /** The person's other checkouts of the project. Only their machine can tell if one was deleted. */
  others: { id: string; root: string }[];
  /** Whether the server lacks this snapshot's difference from HEAD. */
  wantsDifference: boolean;
  /** Whether the server already had every file as it was sent. A 0.1.0 server doesn't say. */
  wasCurrent?: boolean;
  /** Whether the project stores committed source. */
  storesSource?: boolean;
}

/** A commit, as the files in which it differs from a snapshot. A null key is a file that the commit lacks. */
export const Difference = z.object({
  snapshot: SnapshotId,
  commit: Commit,
  files: z.array(z.tuple([Path, FactsKey.nullable()])).max(2 * LIMITS.filesPerCheckout),
});
export type Difference = z.infer<typeof Difference>;

export interface CheckoutStatus {
  id: string;
  /** Whose it is. Its link answers only them. A 0.1.0 server does not give it. */
  person?: string;
  root: string;
  branch: string | null;
  /** A 0.1.0 server does not give it. */
  commit?: string | null;
  files: number;
  linked: boolean;
  /** Whether its link was opened with `--allow-edit`. */
  editable: boolean;
  syncedAt: number;
}

/** The size of a checkout's graph. */
export interface Census {
  files: number;
  /** Files and their definitions. */
  nodes: number;
  /** CONTAINS, IMPORTS, CALLS, REFERENCES and INHERITS. */
  edges: number;
  /** Whether `edges` was scaled up from a sample of the files. */
  edgesEstimated: boolean;
  tests: number;
  /** How many files each has, the commonest first. */
  languages: Record<string, number>;
}
