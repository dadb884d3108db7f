import * as z from 'zod';
import { LIMITS } from './limits';
import { ObjectId } from './sync';

/** Seconds since 1970, before the year 10,000. */
const Seconds = z.int().min(0).max(253_402_300_799);

export const CommitHashes = z.object({ hashes: z.array(ObjectId).max(LIMITS.commits) });

/** A commit as it is uploaded. */
export const Commit = z.object({
  hash: ObjectId,
  author: z.string().max(LIMITS.nameCharacters),
  authoredAt: Seconds,
  committedAt: Seconds,
  message: z.string().min(1).max(LIMITS.commitCharacters),
  files: z.array(z.string().max(LIMITS.pathCharacters)).max(LIMITS.filesPerCommit),
  deleted: z
    .int()
    .min(0)
    .max(LIMITS.filesPerCommit)
    .default(0)
    .describe('How many of `files`, from the first, it deleted'),
  changed: z.int().min(0).describe('How many files it changed, which may be more than `files` holds'),
});
export type Commit = z.output<typeof Commit>;
