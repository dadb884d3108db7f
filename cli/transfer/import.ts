import type { TokenHolder } from '../../worker/core/access';
import { SheafError } from '../../worker/core/errors';
import { LIMITS } from '../../worker/core/limits';
import type { ExportRecord } from '../../worker/core/transfer';
import type { Server } from '../client/connection';
import { whoAmI } from '../client/tokens';
import { type Destination, importRecords } from '../client/transfer';
import { readExport } from './export-file';

interface Imported {
  projects: string[];
  records: number;
  /** How many of the records were new. */
  stored: number;
  /** Whether the file ends as an export does. */
  complete: boolean;
}

interface Batch {
  to: Destination;
  records: ExportRecord[];
  size: number;
}

const BATCH_BYTES = 2 * 1024 * 1024;

/** Reads the whole file before any of it is sent, so that a bad one changes nothing. */
async function survey(path: string): Promise<Omit<Imported, 'stored'> & { spaces: string[] }> {
  const projects = new Map<string, string>();
  const spaces = new Set<string>();
  let records = 0;
  let last: string | undefined;
  for await (const entry of readExport(path)) {
    last = entry.kind;
    if (entry.kind !== 'record') continue;
    records += 1;
    // Two spaces may each have a project of one name.
    projects.set(JSON.stringify([entry.place.space ?? 'default', entry.place.project]), entry.place.project);
    if (entry.place.space) spaces.add(entry.place.space);
  }
  if (!last) throw new SheafError('invalid', `${path} is empty. Give a file from \`sheaf export memory\`.`);
  return { projects: [...projects.values()], spaces: [...spaces], records, complete: last === 'end' };
}

function renamed(record: ExportRecord, exporter: string | undefined, importer: string): ExportRecord {
  if ('author' in record && record.author === exporter) return { ...record, author: importer };
  return 'person' in record && record.person === exporter ? { ...record, person: importer } : record;
}

function hasRoom({ to, records, size }: Batch, next: Destination): boolean {
  const documents = records.filter(({ type }) => type === 'document').length;
  return (
    to.space === next.space &&
    to.project === next.project &&
    size < BATCH_BYTES &&
    records.length < LIMITS.importRecords &&
    documents < LIMITS.importDocuments
  );
}

async function* readBatches(path: string, importer: TokenHolder, into?: string): AsyncGenerator<Batch> {
  let exporter: string | undefined;
  let batch: Batch | undefined;
  for await (const entry of readExport(path)) {
    if (entry.kind === 'heading') exporter = entry.person;
    if (entry.kind !== 'record') continue;
    const space = importer.role === 'owner' ? entry.place.space : undefined;
    const to = { space, project: into ?? entry.place.project };
    if (!batch || !hasRoom(batch, to)) {
      if (batch) yield batch;
      batch = { to, records: [], size: 0 };
    }
    batch.records.push(renamed(entry.record, exporter, importer.person));
    batch.size += entry.size;
  }
  if (batch) yield batch;
}

/** Imports an export or a backup, into the projects that it names or into `into`. */
export async function importFile(server: Server, path: string, into?: string): Promise<Imported> {
  const { spaces, ...found } = await survey(path);
  const importer = await whoAmI(server);
  if (into && found.projects.length > 1) {
    throw new SheafError(
      'invalid',
      `${path} holds ${found.projects.length} projects, which --project would merge. Leave it out, or export one.`,
    );
  }
  if (spaces.length > 1 && importer.role !== 'owner') {
    throw new SheafError('forbidden', `${path} holds several spaces. Have the server's owner import it.`);
  }
  let stored = 0;
  for await (const { to, records } of readBatches(path, importer, into)) {
    stored += await importRecords(server, to, records);
  }
  return { ...found, projects: into ? [into] : found.projects, stored };
}
