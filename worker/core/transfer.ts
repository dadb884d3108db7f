import * as z from 'zod';
import { LedgerRow } from './ledger';
import { LIMITS } from './limits';
import { Memory } from './memory';
import { Directory, PersonName, ProjectName, SessionId, UserId } from './names';
import { SettingsChange } from './project-settings';

/** What an export holds of Postgres. Chunks, search terms and vectors are left out, and made again on import. */
export const MemoryRecord = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('tombstone'),
    id: Memory.shape.id,
    author: z.string(),
    forgottenAt: Memory.shape.saidAt.nullish(),
  }),
  z.object({
    type: z.literal('document'),
    name: z.string().min(1).max(LIMITS.documentNameCharacters),
    text: z.string().max(LIMITS.documentCharacters),
    author: z.string(),
    endUser: Memory.shape.endUser,
    addedAt: Memory.shape.saidAt,
  }),
  Memory.extend({ type: z.literal('memory') }),
]);
export type MemoryRecord = z.output<typeof MemoryRecord>;

const SessionRecord = z.object({
  type: z.literal('session'),
  person: PersonName,
  user: UserId.optional(),
  id: SessionId,
  cwd: Directory.nullable(),
  branch: z.string().max(LIMITS.nameCharacters).nullable(),
  startedAt: z.number(),
  activeAt: z.number(),
  endedAt: z.number().nullable(),
  turns: z.int(),
});

/** What is shared, source included, is left out: no file may decide that for the people on another server. */
const SettingsRecord = z.object({
  type: z.literal('settings'),
  ...SettingsChange.omit({ sharePassages: true, shareSummaries: true, storeSource: true }).shape,
});

/** Opens each project in the owner's export of everything. Only the owner's import of a new project takes it. */
const ProjectRecord = z.object({
  type: z.literal('project'),
  aliases: z.array(ProjectName),
  settings: z.object(SettingsChange.shape),
});

/** A document that is pinned to a session, or with an empty one to the next. */
const PinRecord = z.object({
  type: z.literal('pin'),
  person: z
    .string()
    .min(1)
    .max(4 * LIMITS.nameCharacters),
  session: z.string().max(LIMITS.nameCharacters),
  name: z.string().min(1).max(LIMITS.documentNameCharacters),
  hash: z.string().max(64),
});
export type PinRow = Omit<z.output<typeof PinRecord>, 'type'>;

/** One line of an export. */
export const ExportRecord = z.discriminatedUnion('type', [
  ...MemoryRecord.options,
  SessionRecord,
  SettingsRecord,
  ProjectRecord,
  PinRecord,
  LedgerRow.extend({ type: z.literal('ledger') }),
]);
export type ExportRecord = z.output<typeof ExportRecord>;

export const ExportPage = z.object({
  records: z.array(ExportRecord),
  next: z.string().optional().describe('The cursor of the next page, if there is one.'),
});
export type ExportPage = z.output<typeof ExportPage>;
