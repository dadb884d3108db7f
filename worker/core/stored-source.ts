import * as z from 'zod';
import { LIMITS } from './limits';
import { BranchName, FactsKey, ObjectId, Path } from './sync';

export const TextSizes = z.object({
  texts: z
    .array(z.tuple([ObjectId, z.int().min(0).max(LIMITS.storedFileBytes)]))
    .max(LIMITS.filesPerCheckout),
});
export type TextSizes = z.infer<typeof TextSizes>['texts'];

export const Texts = z.object({
  texts: z.array(z.tuple([ObjectId, z.string()])).max(LIMITS.filesPerCheckout),
});
export type Texts = z.infer<typeof Texts>['texts'];

export const CommitUpload = z.object({
  hash: ObjectId,
  /** In seconds since 1970. */
  committedAt: z.int(),
  /** A hash of the rules that left files out. */
  rules: z.string().max(64),
  /** The id of the checkout that sends it. */
  storedBy: z.string().max(64),
  /** The folders of its submodules, whose files it lacks. */
  submodules: z.array(Path).max(LIMITS.storedSubmodules),
  /** The newest first. */
  ancestors: z.array(ObjectId).max(LIMITS.storedAncestors),
  firstParents: z.array(ObjectId).max(LIMITS.storedAncestors),
  /** A file that is binary or too large has facts and no text. */
  files: z
    .array(z.tuple([Path, FactsKey, ObjectId.nullable(), z.literal('oversized').optional()]))
    .max(LIMITS.filesPerCheckout),
});
export type CommitUpload = z.infer<typeof CommitUpload>;

export const BranchMove = z.object({
  name: BranchName,
  commit: ObjectId,
  /** Where it left the default branch, which is kept for reviews. */
  fork: ObjectId.nullable(),
  /** The commit that the branch is stored at, if the sender has it too, and so can tell that the branch was rewritten. */
  knows: ObjectId.nullable(),
  /** The same commit, if the sender saw the branch there, or past it, before it came to `commit`. */
  replaces: ObjectId.nullable(),
  /** When the sender saw the branch come to `commit`, in seconds since 1970. */
  seenAt: z.int().min(0).nullable(),
});
export type BranchMove = z.infer<typeof BranchMove>;

/** How a reply tells a tool's caller that more branches are stored. */
export const BRANCH_HINT = ' For another, give `branch`.';

/** What a project stores of its source. */
export interface SourceStatus {
  isOn: boolean;
  defaultBranch: string | null;
  branches: { name: string; commit: string }[];
  commits: { hash: string; committedAt: number; rules: string; storedBy: string; files: number }[];
  texts: number;
  bytes: number;
}
