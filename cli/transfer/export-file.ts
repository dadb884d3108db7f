import * as z from 'zod';
import { parseJson, SheafError, validate } from '../../worker/core/errors';
import { EXPORT_END, EXPORT_FORMAT, exportHeading } from '../../worker/core/export-format';
import { PersonName, ProjectName, SpaceName } from '../../worker/core/names';
import { ExportRecord } from '../../worker/core/transfer';
import type { Server } from '../client/connection';
import { whoAmI } from '../client/tokens';
import { type Destination, exportRecords } from '../client/transfer';
import { readLines } from '../system/lines';

const Heading = z.object({ format: z.int(), person: PersonName });
const Place = z.object({ space: SpaceName.optional(), project: ProjectName });

type ExportEntry =
  | { kind: 'heading'; person: string }
  | { kind: 'record'; place: Destination; record: ExportRecord; size: number }
  | { kind: 'end' };

/** The lines of an export of some projects, each with its line break. */
export async function* exportLines(server: Server, places: Destination[]): AsyncGenerator<string> {
  const { person } = await whoAmI(server);
  yield `${JSON.stringify(
    exportHeading(
      person,
      places.some(({ space }) => space),
    ),
  )}\n`;
  for (const place of places) {
    for await (const { type, ...fields } of exportRecords(server, place)) {
      yield `${JSON.stringify({ type, ...place, ...fields })}\n`;
    }
  }
  yield `${JSON.stringify(EXPORT_END)}\n`;
}

function entryOf(line: string, what: string): ExportEntry {
  const value = parseJson(line, what);
  const { type } = validate(z.object({ type: z.string() }), value, what);
  if (type === EXPORT_END.type) return { kind: 'end' };
  if (type !== 'sheaf-export') {
    const [place, record] = [validate(Place, value, what), validate(ExportRecord, value, what)];
    return { kind: 'record', place, record, size: Buffer.byteLength(line) };
  }
  const { format, person } = validate(Heading, value, what);
  if (format <= EXPORT_FORMAT) return { kind: 'heading', person };
  throw new SheafError('conflict', 'That export is from a newer Sheaf. Upgrade Sheaf to import it.');
}

/** Reads an export or a backup, and throws at a line that is neither's. */
export async function* readExport(path: string): AsyncGenerator<ExportEntry> {
  let number = 0;
  for await (const line of readLines(path)) {
    number += 1;
    // Trimming also drops the byte order mark of a file that was appended to another.
    const text = line.trim();
    if (text && !/^(#|\/\/)/.test(text)) yield entryOf(text, `record on line ${number} of ${path}`);
  }
}
