import { countTokens } from '../../core/budget';
import { SheafError } from '../../core/errors';
import { digest } from '../../core/hash';
import { holderOf } from '../../core/identity';
import type { AddedDocument, DocumentEntry, NewMemory } from '../../core/memory';
import { redact } from '../../core/redact';
import { changeProject, END_USER, inProject, type Reach, type Statement } from '../../platform/postgres';
import { isAnyForgotten, isoOf } from '../store/read';
import { insertion } from '../store/write';
import { embedLater } from '../vectors/vectors';
import { type Chunk, chunksOf } from './chunks';

const ENTRY = `name, hash, author, tokens, ${isoOf('added_at')} AS "addedAt"`;

/** An end user's document stands in for the project's of the same name. */
const OWN_FIRST = 'ORDER BY name, end_user DESC';

interface NewDocument {
  name: string;
  text: string;
  author?: string;
  addedAt?: string;
  /** Whether it is a file of the repo. Any clone may send its next text, so it keeps its author. */
  isFile?: boolean;
}

export function removal(name: string): Statement[] {
  return [
    ['DELETE FROM memories WHERE space = $1 AND project = $2 AND document = $4', name],
    ['DELETE FROM documents WHERE space = $1 AND project = $2 AND name = $4 RETURNING name', name],
  ];
}

function chunkId(reach: Reach, name: string, { heading, text }: Chunk): Promise<string> {
  return digest('document', name, heading, text, ...(reach.user ? [holderOf(reach)] : []));
}

function chunkMemories(
  reach: Reach,
  { name, author, addedAt }: DocumentEntry,
  text: string,
): Promise<NewMemory[]> {
  return Promise.all(
    chunksOf(name, text).map(async ({ text, heading, line }, index) => ({
      id: await chunkId(reach, name, { text, heading, line }),
      kind: 'document' as const,
      text,
      author,
      document: name,
      position: index + 1,
      saidAt: addedAt,
      details: { line, ...(heading && { heading }) },
    })),
  );
}

/** Chunks that a new version still has keep their vectors, and take their new places. */
function replacement(name: string, chunks: NewMemory[]): Statement[] {
  const ids = chunks.map(({ id }) => id);
  const places = JSON.stringify(chunks.map(({ id, position, details }) => ({ id, position, details })));
  return [
    [
      'DELETE FROM memories WHERE space = $1 AND project = $2 AND document = $4 AND id <> ALL ($5)',
      name,
      ids,
    ],
    ['DELETE FROM tombstones WHERE space = $1 AND project = $2 AND id = ANY ($4)', ids],
    [
      `UPDATE memories
       SET position = given.position, details = given.details
       FROM jsonb_to_recordset($5::jsonb) AS given (id text, position integer, details jsonb)
       WHERE space = $1 AND project = $2 AND document = $4 AND memories.id = given.id`,
      name,
      places,
    ],
    insertion(chunks),
  ];
}

/** Stores a document in place of the one with its name, unless the project already has its text. An end user's is theirs alone. */
export async function addDocument(reach: Reach, document: NewDocument): Promise<AddedDocument> {
  const name = redact(document.name);
  const text = redact(document.text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));
  if (!text.trim()) throw new SheafError('invalid', `${name} is empty. Add a document that has text.`);
  const hash = await digest(text.trim());
  const known = await inProject<DocumentEntry>(reach, [
    `SELECT ${ENTRY} FROM documents
     WHERE space = $1 AND project = $2 AND end_user = ${END_USER} AND (name = $4 OR hash = $5)`,
    name,
    hash,
  ]);
  const twin = known.find((entry) => entry.hash === hash);
  if (twin) {
    // What this name held before is out of date, though its new text is stored under another.
    if (known.length > 1) await changeProject(reach, ...removal(name));
    return { ...twin, outcome: twin.name === name ? 'unchanged' : 'duplicate' };
  }

  const keptAuthor = document.isFile ? known[0]?.author : undefined;
  const { author = keptAuthor ?? reach.person, addedAt = new Date().toISOString() } = document;
  const entry = { name, hash, author, tokens: countTokens(text), addedAt };
  await changeProject(
    reach,
    // Of two requests that race with one text, the later one stands.
    [
      `WITH twin AS (
         DELETE FROM documents WHERE space = $1 AND project = $2 AND (name = $4 OR hash = $5) RETURNING name
       )
       DELETE FROM memories
       WHERE space = $1 AND project = $2 AND document = (SELECT name FROM twin WHERE name <> $4)`,
      name,
      hash,
    ],
    [
      `INSERT INTO documents (space, project, author, name, hash, text, tokens, added_at, end_user)
       VALUES ($1, $2, $4, $5, $6, $7, $8, $9, ${END_USER})`,
      ...[author, name, hash, text, entry.tokens, addedAt],
    ],
    ...replacement(name, await chunkMemories(reach, entry, text)),
  );
  await embedLater(reach);
  return { ...entry, outcome: known.length > 0 ? 'replaced' : 'added' };
}

/** Whether a stored document, as an export carries it, holds a chunk that this project has forgotten. */
export async function holdsForgotten(reach: Reach, { name, text }: NewDocument): Promise<boolean> {
  const ids = await Promise.all(chunksOf(name, text).map((chunk) => chunkId(reach, name, chunk)));
  return isAnyForgotten(reach, ids);
}

export function listDocuments(reach: Reach): Promise<DocumentEntry[]> {
  return inProject(reach, [
    `SELECT DISTINCT ON (name) ${ENTRY} FROM documents WHERE space = $1 AND project = $2 ${OWN_FIRST}`,
  ]);
}

/** The end user's documents alone, or with no end user the project's. */
export function listOwnDocuments(reach: Reach): Promise<DocumentEntry[]> {
  return inProject(reach, [
    `SELECT ${ENTRY} FROM documents WHERE space = $1 AND project = $2 AND end_user = ${END_USER}`,
  ]);
}

/** The documents with these names, each with its whole text. Unknown names are left out. */
export function readDocuments(reach: Reach, names: string[]): Promise<(DocumentEntry & { text: string })[]> {
  return inProject(reach, [
    `SELECT DISTINCT ON (name) ${ENTRY}, text
     FROM documents
     WHERE space = $1 AND project = $2 AND name = ANY ($4) ${OWN_FIRST}`,
    names,
  ]);
}

/** The chunks of the end user's document of this name, or with no end user of the project's. */
export async function findChunkIds(reach: Reach, name: string): Promise<string[]> {
  const rows = await inProject<{ id: string }>(reach, [
    `SELECT id FROM memories WHERE space = $1 AND project = $2 AND document = $4 AND end_user = ${END_USER}`,
    redact(name),
  ]);
  return rows.map(({ id }) => id);
}

export async function removeDocument(reach: Reach, name: string): Promise<void> {
  if ((await changeProject(reach, ...removal(redact(name)))).length > 0) return;
  throw new SheafError(
    'not_found',
    `Project ${reach.project} has no document ${name}. \`sheaf doc list\` names those it has.`,
  );
}
