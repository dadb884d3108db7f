import { SheafError } from '../core/errors';
import { holderOf, partsOfHolder } from '../core/identity';
import { LIMITS } from '../core/limits';
import { DEFAULT_SETTINGS, type ProjectSettings, type SettingsChange } from '../core/project-settings';
import type { ExportPage, ExportRecord, MemoryRecord } from '../core/transfer';
import { memoriesById } from '../memory/store/read';
import { indexTies } from '../memory/ties/tie';
import { exportMemory, importMemory } from '../memory/transfer';
import type { Reach } from '../platform/postgres';
import { projectObject } from '../project/object';
import { readPins, restorePins } from '../proxy/threads/shards';
import { spaceObject } from '../space/object';
import { forgetAsIn } from './forgetting';
import { changeSettings } from './settings';

const ROWS_PER_PAGE = 2000;
const PINS_PER_SHARD = 200;

/** A page of one store. `position` is empty at first, and then the `next` of the page before. */
type Stage = (reach: Reach, position: string) => Promise<ExportPage>;

function pageOf(records: ExportRecord[], offset: number): ExportPage {
  return { records, next: records.length === ROWS_PER_PAGE ? String(offset + ROWS_PER_PAGE) : undefined };
}

function offsetOf(position: string): number {
  return Number.parseInt(position, 10) || 0;
}

function isDefault(name: string, value: unknown): boolean {
  return DEFAULT_SETTINGS[name as keyof ProjectSettings] === value;
}

const STAGES: Stage[] = [
  (reach, position) => exportMemory(reach, position || undefined),
  async ({ env, space, project, person, user, everyone }, position) => {
    const offset = offsetOf(position);
    const rows = await projectObject(env, space, project).sessionPage(
      everyone ? undefined : holderOf({ person, user }),
      offset,
      ROWS_PER_PAGE,
    );
    return pageOf(
      rows.map((row) => ({ type: 'session', ...row, ...partsOfHolder(row.person) })),
      offset,
    );
  },
  async ({ env, space, project, person, user, everyone }, position) => {
    // The ledger is the app's, and covers all of its end users.
    if (user) return { records: [] };
    const offset = offsetOf(position);
    const rows = await projectObject(env, space, project).ledgerRows(
      everyone ? undefined : person,
      offset,
      ROWS_PER_PAGE,
    );
    return pageOf(
      rows.map((row) => ({ type: 'ledger', ...row })),
      offset,
    );
  },
  async ({ env, space, project }) => {
    const {
      sharePassages: _,
      shareSummaries: __,
      storeSource: ___,
      ...settings
    } = await projectObject(env, space, project).settings();
    const changed = Object.entries(settings).filter(([name, value]) => !isDefault(name, value));
    return { records: changed.length > 0 ? [{ type: 'settings', ...Object.fromEntries(changed) }] : [] };
  },
];

const WHOLE_STAGES: Stage[] = [
  async ({ env, space, project }) => {
    const { aliases } = await spaceObject(env, space).namesOf(project);
    const settings = await projectObject(env, space, project).settings();
    return { records: [{ type: 'project', aliases, settings }] };
  },
  ...STAGES,
  async ({ env, space, project }, position) => {
    const offset = offsetOf(position);
    const pins = await readPins(env, space, project, offset, PINS_PER_SHARD);
    const next = pins.length >= PINS_PER_SHARD ? String(offset + PINS_PER_SHARD) : undefined;
    return { records: pins.map((pin) => ({ type: 'pin', ...pin })), next };
  },
];

/**
 * A page of a project's shared memory and of the person's own, or with `reach.everyone` of all that it has.
 * A cursor is a stage's digit and a position.
 */
export async function exportProject(reach: Reach, cursor: string): Promise<ExportPage> {
  const index = Number(cursor[0] ?? 0);
  const stages = reach.everyone ? WHOLE_STAGES : STAGES;
  const stage = stages[index];
  if (!stage)
    throw new SheafError('invalid', 'That is no cursor. Pass the `next` of the page before, or none.');
  const { records, next } = await stage(reach, cursor.slice(1));
  if (next !== undefined) return { records, next: `${index}${next}` };
  return { records, next: index + 1 < stages.length ? String(index + 1) : undefined };
}

function isMemoryRecord(record: ExportRecord): record is MemoryRecord {
  return record.type === 'memory' || record.type === 'document' || record.type === 'tombstone';
}

async function restoreMemory(reach: Reach, records: MemoryRecord[]): Promise<number> {
  if (records.length === 0) return 0;
  await forgetAsIn(reach, records);
  const stored = await importMemory(reach, records);
  const tied = records.flatMap((record) =>
    record.type === 'memory' && record.ties.length > 0 ? record.id : [],
  );
  // As the store now has them: one that was forgotten or replaced here must not come back beside the code.
  if (tied.length > 0) await indexTies(reach, await memoriesById(reach, tied));
  return stored;
}

/** What has been set on this server stays. */
async function restoreSettings({ env, space, project }: Reach, given: SettingsChange): Promise<void> {
  const object = projectObject(env, space, project);
  const current = await object.settings();
  const open = Object.entries(given).filter(
    ([name]) => name in DEFAULT_SETTINGS && isDefault(name, current[name as keyof ProjectSettings]),
  );
  await changeSettings({ env, space, project }, Object.fromEntries(open));
}

/**
 * Adds records to a project, and returns how many of those for Postgres were new. With `reach.everyone` they
 * keep their authors. Otherwise they become the person's.
 */
export async function importProject(reach: Reach, records: ExportRecord[]): Promise<number> {
  if (records.filter(({ type }) => type === 'document').length > LIMITS.importDocuments) {
    throw new SheafError(
      'too_large',
      `The request is over the limit of ${LIMITS.importDocuments} documents. Send them in smaller parts.`,
    );
  }
  const { env, space, person, everyone } = reach;
  const project = projectObject(env, space, reach.project);
  const owned = records.map((record) => ('person' in record && !everyone ? { ...record, person } : record));
  await spaceObject(env, space).addProject(reach.project);
  await project.restoreSessions(
    owned.flatMap((record) => (record.type === 'session' ? { ...record, person: holderOf(record) } : [])),
  );
  await project.restoreLedger(owned.filter((record) => record.type === 'ledger'));
  const settings = records.findLast((record) => record.type === 'settings');
  if (settings && everyone) await restoreSettings(reach, settings);
  if (everyone)
    await restorePins(
      env,
      space,
      reach.project,
      records.filter((record) => record.type === 'pin'),
    );
  return restoreMemory(reach, records.filter(isMemoryRecord));
}

/**
 * The owner's import. A project that this server lacks comes with its other names and with what it shares, which
 * no file may decide for people whose words are here already.
 */
export async function restoreProject(reach: Reach, records: ExportRecord[]): Promise<number> {
  const { env, space, project } = reach;
  const opening = records.find((record) => record.type === 'project');
  if (opening && (await spaceObject(env, space).adopt(project, opening.aliases))) {
    await changeSettings(reach, opening.settings);
  }
  return importProject({ ...reach, everyone: true }, records);
}
