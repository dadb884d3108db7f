import { asSheafError, messageOf } from '../../worker/core/errors';
import { Draft } from './files/draft';
import type { HostPart } from './host';
import { partsOf, type Records, type Target } from './records';

export interface FileChange {
  file: string;
  /** The parts that changed, or for an unchanged file those it holds. */
  parts: HostPart['what'][];
  outcome: 'created' | 'updated' | 'unchanged' | 'failed';
  error?: string;
}

export interface HostChange {
  host: string;
  title: string;
  root?: string;
  files: FileChange[];
  /** What the person must still do. */
  next: string[];
}

/** Changes one part in a draft, and returns what the person must still do. */
export type Edit = (part: HostPart, draft: Draft) => string[];

/** The parts that a file holds. One that never names Sheaf holds none, whether or not it parses. */
export function heldIn(draft: Draft, parts: HostPart[]): HostPart[] {
  return /sheaf| hook --host /.test(draft.text) ? parts.filter((part) => part.find(draft)) : [];
}

export function isInstalled(part: HostPart): boolean {
  try {
    return heldIn(new Draft(part.file), [part]).length > 0;
  } catch {
    return false;
  }
}

function changeFile(
  file: string,
  parts: HostPart[],
  edit: Edit,
  records: Records,
  dryRun: boolean,
): [FileChange, string[]] {
  try {
    const draft = new Draft(file, records.blanks[file]);
    const changed: HostPart['what'][] = [];
    const next = parts.flatMap((part) => {
      const before = draft.text;
      const steps = edit(part, draft);
      if (draft.text !== before) changed.push(part.what);
      return steps;
    });
    const held = heldIn(draft, parts).map(({ what }) => what);
    if (!draft.isChanged) return [{ file, parts: held, outcome: 'unchanged' }, next];
    if (!dryRun) draft.save();
    if (held.length > 0) records.blanks[file] = draft.blanks;
    else delete records.blanks[file];
    return [{ file, parts: changed, outcome: draft.exists ? 'updated' : 'created' }, next];
  } catch (error) {
    const reason =
      asSheafError(error)?.message ?? `Can't change ${file} (${messageOf(error)}). Check its permissions.`;
    return [{ file, parts: [], outcome: 'failed', error: reason }, []];
  }
}

/** Edits each file of a target, whole or not at all. One that fails doesn't hold up the others. */
export function changeTarget(target: Target, edit: Edit, records: Records, dryRun: boolean): HostChange {
  const parts = partsOf(target);
  const results = [...new Set(parts.map(({ file }) => file))].map((file) => {
    const inFile = parts.filter((part) => part.file === file);
    return changeFile(file, inFile, edit, records, dryRun);
  });
  return {
    host: target.host.name,
    title: target.host.title,
    root: target.root,
    files: results.map(([change]) => change).filter(({ parts, error }) => parts.length > 0 || error),
    next: results.flatMap(([, next]) => next),
  };
}

export function hasChanged({ files }: HostChange): boolean {
  return files.some(({ outcome }) => outcome === 'created' || outcome === 'updated');
}

export function errorsIn(changes: HostChange[]): string[] {
  return changes.flatMap(({ files }) => files.flatMap(({ error }) => error ?? []));
}
