import type { Commit } from '../../core/commits';
import { digest } from '../../core/hash';
import { LIMITS } from '../../core/limits';
import type { NewMemory } from '../../core/memory';
import { redact } from '../../core/redact';
import { changeProject, inProject, type Reach } from '../../platform/postgres';
import { insertion } from '../store/write';
import { embedLater } from '../vectors/vectors';

/** The condition on a project's commits. It is spelt so that it meets the partial index on kinds. */
export const IS_COMMIT = "space = $1 AND project = $2 AND kind <> 'passage' AND kind = 'commit'";

/** A commit belongs to the repo, and not to whoever's clone sent it first. */
const AUTHOR = '(git)';

/** The id leaves out the hash, so a rebased commit is the same memory, and stays forgotten if it was. */
async function memoryOf(commit: Commit): Promise<NewMemory> {
  const { hash, authoredAt, committedAt, changed, deleted } = commit;
  const text = redact(commit.message);
  const files = commit.files.map((path) => redact(path));
  return {
    id: await digest('commit', String(authoredAt), text, ...files),
    kind: 'commit',
    text,
    author: AUTHOR,
    speaker: redact(commit.author),
    saidAt: new Date(authoredAt * 1000).toISOString(),
    files,
    details: { hash, committedAt, changed, deleted },
  };
}

/** Those of these hashes that the project has no commit for, in the order given. */
export async function findMissingCommits(reach: Reach, hashes: string[]): Promise<string[]> {
  const [row] = await inProject<{ held: string[] }>(reach, [
    `SELECT ARRAY (SELECT details ->> 'hash' FROM memories WHERE ${IS_COMMIT}) AS held`,
  ]);
  const held = new Set(row?.held);
  return hashes.filter((hash) => !held.has(hash));
}

/** Stores commits, each in place of an earlier copy of itself, and drops the oldest beyond the limit. */
export async function storeCommits(reach: Reach, commits: Commit[]): Promise<void> {
  const memories = await Promise.all(commits.map(memoryOf));
  await changeProject(
    reach,
    [
      `DELETE FROM memories
       USING unnest($4::text[], $5::text[], $6::bigint[]) AS given (id, hash, committed_at)
       WHERE space = $1 AND project = $2 AND memories.id = ANY ($4) AND memories.id = given.id
         AND superseded_by IS NULL
         AND details ->> 'hash' <> given.hash AND (details ->> 'committedAt')::bigint <= given.committed_at`,
      memories.map(({ id }) => id),
      commits.map(({ hash }) => hash),
      commits.map(({ committedAt }) => committedAt),
    ],
    insertion(memories),
    [
      `DELETE FROM memories
       WHERE serial = ANY (ARRAY (SELECT serial FROM memories WHERE ${IS_COMMIT} ORDER BY said_at DESC OFFSET $4))`,
      LIMITS.commits,
    ],
  );
  await embedLater(reach);
}

/** Removes commits that history no longer has. Unlike forgetting, it lets them come back. */
export async function retractCommits(reach: Reach, hashes: string[]): Promise<void> {
  await changeProject(reach, [
    `DELETE FROM memories WHERE ${IS_COMMIT} AND details ->> 'hash' = ANY ($4)`,
    hashes,
  ]);
}
