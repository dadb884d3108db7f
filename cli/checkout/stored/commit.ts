import { tooManyFiles } from '../../../worker/core/crowding';
import { LIMITS } from '../../../worker/core/limits';
import { redactSource } from '../../../worker/core/redact';
import type { CommitUpload, Texts } from '../../../worker/core/stored-source';
import { addSourceCommit, addTexts, findMissingTexts } from '../../client/source';
import { keyOf } from '../../parse/source';
import { decodeText } from '../../system/text';
import { git } from '../git';
import { type Blob, fetchMissingBlobs, readBlobBatches } from '../history';
import { hidePrivateKeys, isKeyFile } from '../source/served-file';
import type { FileState } from '../state';
import { type Supply, supplyFacts } from '../upload';
import type { Tree } from './tree';

/** Small enough that no query waits long while the server indexes one. */
const UPLOAD_CHARACTERS = 500_000;
const FIRST_PARENTS = 50;
/** Stands for the content of a file that is too large to read, which is only listed. */
const UNREAD = { bytes: Buffer.alloc(1), size: LIMITS.sourceBytes + 1 };

/** The size of a file's text as it would be stored. Nothing if it is not to be, whatever its size. */
function storedSize(path: string, bytes: Buffer): number | 'oversized' | undefined {
  const text = decodeText(bytes);
  if (text === undefined || isKeyFile(path, text)) return undefined;
  const size = Buffer.byteLength(text);
  // A mark can be longer than the secret that it replaces.
  const isNearLimit = size > LIMITS.storedFileBytes / 4;
  const largest = isNearLimit ? Math.max(size, Buffer.byteLength(storedText(path, text))) : size;
  return largest <= LIMITS.storedFileBytes ? size : 'oversized';
}

function storedText(path: string, text: string): string {
  return redactSource(hidePrivateKeys(text), path);
}

async function uploadTexts(blobs: Blob[], { root, project }: Supply): Promise<void> {
  let [texts, characters]: [Texts, number] = [[], 0];
  for await (const { batch, contents } of readBlobBatches(root, blobs)) {
    for (const [path, oid] of batch) {
      const text = storedText(path, decodeText(contents.get(path) ?? Buffer.alloc(0)) ?? '');
      texts.push([oid, text]);
      characters += text.length;
      if (characters < UPLOAD_CHARACTERS) continue;
      await addTexts(project, texts);
      [texts, characters] = [[], 0];
    }
  }
  if (texts.length > 0) await addTexts(project, texts);
}

export async function readCommitTime(root: string, commit: string): Promise<number> {
  const line = await git(root, 'rev-list', '--timestamp', '--max-count=1', commit, '--');
  return Number(/^\d{1,11}(?= )/.exec(line ?? '')?.[0] ?? 0);
}

async function listAncestors(root: string, commit: string, most: number, order: string): Promise<string[]> {
  const listed = await git(root, 'rev-list', order, `--max-count=${most + 1}`, commit, '--');
  return listed?.split('\n').slice(1) ?? [];
}

/**
 * Stores a commit, and returns how many texts the project lacked. Everything is read from git's objects, so
 * nothing in the working tree can go up with it.
 */
export async function storeCommit(
  { hash, rules, blobs, submodules }: Tree,
  storedBy: string,
  supply: Supply,
): Promise<number> {
  const { root, project } = supply;
  if (blobs.length > LIMITS.filesPerCheckout) throw tooManyFiles(root);
  await fetchMissingBlobs(
    root,
    hash,
    blobs.map(([, oid]) => oid),
  );

  const files: CommitUpload['files'] = [];
  const sizes = new Map<string, number>();
  for await (const { batch, contents } of readBlobBatches(root, blobs)) {
    const states = new Map<string, FileState>();
    for (const [path, oid] of batch) {
      const bytes = contents.get(path);
      const content = bytes ? { bytes, size: bytes.length } : UNREAD;
      const [key, size] = [keyOf(path, content), bytes ? storedSize(path, bytes) : ('oversized' as const)];
      contents.set(path, content.bytes);
      states.set(path, { key, size: content.size, stamp: '' });
      files.push(
        size === 'oversized' ? [path, key, null, size] : [path, key, size === undefined ? null : oid],
      );
      if (typeof size === 'number') sizes.set(oid, size);
    }
    await supplyFacts(states, { ...supply, contents });
  }
  const missing = new Set(await findMissingTexts(project, [...sizes]));
  const sent = missing.size;
  await uploadTexts(
    blobs.filter(([, oid]) => missing.delete(oid)),
    supply,
  );
  await addSourceCommit(project, {
    hash,
    files,
    rules,
    storedBy,
    submodules,
    committedAt: await readCommitTime(root, hash),
    ancestors: await listAncestors(root, hash, LIMITS.storedAncestors, '--date-order'),
    firstParents: await listAncestors(root, hash, FIRST_PARENTS, '--first-parent'),
  });
  return sent;
}
