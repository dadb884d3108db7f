import { type BackupRemoval, EXPORT_END } from '../../../worker/core/export-format';
import { holderOf } from '../../../worker/core/identity';
import { mergedSummaryId } from '../../../worker/core/summary-ids';

type Forgotten = NonNullable<BackupRemoval['forgotten']>;
type NamedDocument = Forgotten['documents'][number];

function keyOf({ name, author, endUser }: NamedDocument): string {
  return JSON.stringify([name, endUser ? holderOf({ person: author, user: endUser }) : '']);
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
  for await (const line of lines) {
    const record = JSON.parse(line);
    if (record.type === EXPORT_END.type) yield* tombstones.map((tombstone) => JSON.stringify(tombstone));
    if (!isOf(removal, record)) yield line;
    else if (record.type === 'document') yield* documents.has(keyOf(record)) ? [] : [line];
    else if (record.type === 'tombstone') yield* buried.has(record.id) ? [] : [line];
    else if (record.kind === 'summary' && gone.has(await mergedSummaryId(record.project, record.id)))
      continue;
    else if (![record.id, ...record.sources].some((id) => gone.has(id) || buried.has(id))) {
      yield gone.has(record.supersededBy) ? JSON.stringify({ ...record, supersededBy: null }) : line;
    }
  }
}
