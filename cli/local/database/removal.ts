import { type BackupRemoval, EXPORT_END } from '../../../worker/core/export-format';
import { type HeldWords, holderOf, isHeldBy } from '../../../worker/core/identity';
import { mergedSummaryId } from '../../../worker/core/summary-ids';

type Forgotten = NonNullable<BackupRemoval['forgotten']>;
type NamedDocument = Forgotten['documents'][number];

function keyOf({ name, author, endUser }: NamedDocument): string {
  return JSON.stringify([name, endUser ? holderOf({ person: author, user: endUser }) : '']);
}

function holds(
  { author, endUser, text }: NamedDocument & { text: string },
  words: HeldWords | undefined,
): boolean {
  if (!words || !isHeldBy(words, holderOf({ person: author, user: endUser }))) return false;
  return text.toLowerCase().includes(words.text.toLowerCase());
}

function isOf(
  { space, project, aliases }: BackupRemoval,
  record: { space: string; project: string },
): boolean {
  return record.space === space && (record.project === project || aliases.includes(record.project));
}

/** The lines of a backup without a project. */
export async function* withoutProject(
  lines: AsyncIterable<string>,
  removal: BackupRemoval,
): AsyncGenerator<string> {
  for await (const line of lines) {
    const record = JSON.parse(line);
    if (!isOf(removal, record)) yield line;
  }
}

/**
 * The lines of a backup without what was forgotten, or was derived from it at that time. The project's tombstones
 * of today take the place of its own, so that an older export can't bring anything back after a restore.
 */
export async function* withoutForgotten(
  lines: AsyncIterable<string>,
  removal: Required<BackupRemoval>,
  tombstones: { id: string }[],
): AsyncGenerator<string> {
  const { forgotten } = removal;
  const gone = new Set(forgotten.memories);
  const documents = new Set(forgotten.documents.map(keyOf));
  const buried = new Set(tombstones.map(({ id }) => id));
  const isGone = (id: string): boolean => gone.has(id) || buried.has(id);
  for await (const line of lines) {
    const record = JSON.parse(line);
    if (record.type === EXPORT_END.type) yield* tombstones.map((tombstone) => JSON.stringify(tombstone));
    if (!isOf(removal, record)) {
      yield line;
    } else if (record.type === 'tombstone') {
      if (!buried.has(record.id)) yield line;
    } else if (record.type === 'document') {
      if (!documents.has(keyOf(record)) && !holds(record, forgotten.words)) yield line;
    } else {
      const merged = record.kind === 'summary' ? [await mergedSummaryId(record.project, record.id)] : [];
      if ([record.id, ...merged, ...record.sources].some(isGone) || holds(record, forgotten.words)) continue;
      yield gone.has(record.supersededBy) ? JSON.stringify({ ...record, supersededBy: null }) : line;
    }
  }
}
