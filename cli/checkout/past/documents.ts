import { digest } from '../../../worker/core/hash';
import { LIMITS } from '../../../worker/core/limits';
import type { DocumentEntry } from '../../../worker/core/memory';
import { redact } from '../../../worker/core/redact';
import { addDocument, listDocuments } from '../../client/documents';
import type { ProjectClient } from '../../client/project';
import { fileHashOf } from '../../parse/file-hash';
import { decodeText } from '../../system/text';
import type { Checkout } from '../checkout';
import { git, gitBytes } from '../git';
import { treeEntriesOf } from '../history';
import { admits } from '../walk';
import { OFFLINE } from './log';

/** How many versions of a file are compared with its document. */
const MOST_VERSIONS = 30;

const hashAsDocument = (text: string): Promise<string> => digest(redact(text).trim());

async function readText(root: string, blob: string): Promise<string | undefined> {
  const bytes = await gitBytes(root, [...OFFLINE, 'cat-file', 'blob', blob]);
  return bytes && decodeText(bytes);
}

/** Whether a document is older than its file's last commit, so that a clone that lags never takes it back. */
async function isBehind(root: string, tip: string, { name, hash, addedAt }: DocumentEntry): Promise<boolean> {
  const flags = ['--no-commit-header', '--format=%H %ct', `--max-count=${MOST_VERSIONS}`];
  const log = (await git(root, ...OFFLINE, 'rev-list', ...flags, tip, '--', `:(literal)${name}`)) ?? '';
  const versions = log.split('\n').map((line) => line.split(' '));
  if (Number(versions[0]?.[1]) * 1000 > Date.parse(addedAt)) return true;
  for (const [commit] of versions.slice(1)) {
    const text = await readText(root, `${commit}:${name}`);
    if (text && (await hashAsDocument(text)) === hash) return true;
  }
  return false;
}

/**
 * Gives each document that is named for a file the text which that file has at `tip`. `settled` keeps, between
 * calls, the pairs of a document and a blob that need nothing more.
 */
export async function followDocuments(
  checkout: Checkout,
  project: ProjectClient,
  tip: string,
  settled: Set<string>,
): Promise<void> {
  const { root } = checkout;
  const documents = await listDocuments(project);
  if (documents.length === 0) return;
  const { blobs } = treeEntriesOf((await git(root, ...OFFLINE, 'ls-tree', '-r', '-z', tip)) ?? '');
  const isAdmitted = admits(checkout);
  for (const document of documents) {
    const { name, hash } = document;
    const oid = blobs.get(name);
    const pair = `${hash} ${oid}`;
    if (!oid || settled.has(pair) || !isAdmitted(name)) continue;
    const text = await readText(root, oid);
    if (text === undefined) continue;
    if (text.trim() && text.length <= LIMITS.documentCharacters) {
      // The same text is sent too, which ties a document that came from an import to its file.
      if ((await hashAsDocument(text)) === hash || (await isBehind(root, tip, document))) {
        await addDocument(project, { name, text: redact(text), fileHash: fileHashOf(text) });
      }
    }
    settled.add(pair);
  }
}
