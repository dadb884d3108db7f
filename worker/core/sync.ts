import * as z from 'zod';
import { LIMITS } from './limits';

/** Names one file's facts: a hash of its content, its language and the extractor's version. */
export const FactsKey = z.string().regex(/^[0-9a-f]{24}$/);
export const CheckoutId = z.string().regex(/^[0-9a-f]{16}$/);

const Path = z.string().min(1).max(4096);

export const FactsKeys = z.object({ keys: z.array(FactsKey).max(LIMITS.filesPerCheckout) });

/** Moves a checkout from one whole snapshot to the next. */
export const SnapshotChange = z.object({
  root: Path,
  branch: z.string().max(1024).nullable(),
  commit: z.string().max(64).nullable(),
  /** The snapshot that this change applies to, or null to replace whatever is there. */
  base: z.string().max(64).nullable(),
  snapshot: z.string().max(64),
  set: z.array(z.tuple([Path, FactsKey])).max(LIMITS.filesPerCheckout),
  remove: z.array(Path).max(LIMITS.filesPerCheckout),
});
export type SnapshotChange = z.infer<typeof SnapshotChange>;

/** A commit, as the files in which it differs from a snapshot. A null key is a file that the commit lacks. */
export interface Difference {
  commit: string | null;
  files: [path: string, key: string | null][];
}

export interface CheckoutStatus {
  id: string;
  root: string;
  branch: string | null;
  files: number;
  linked: boolean;
  /** Whether its link was opened with `--allow-edit`. */
  editable: boolean;
  syncedAt: number;
}
