import { randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';

interface Replacement {
  absolutePath: string;
  /** Absent for a file that is to be created. */
  before?: Buffer;
  after: Buffer;
}

/**
 * Replaces all the files or none. Each is written beside its place first, so a full disk or a crash never
 * leaves half a file. It is synchronous, so no sync sees only some of the files replaced.
 */
export function replaceFiles(replacements: Replacement[]): void {
  const staged = replacements.map((file) => ({
    ...file,
    draft: join(dirname(file.absolutePath), `.sheaf-edit-${randomUUID()}`),
  }));
  const replaced: Replacement[] = [];
  const madeFolders: string[] = [];
  try {
    for (const { absolutePath, before, after, draft } of staged) {
      if (before) {
        accessSync(absolutePath, constants.W_OK);
        writeFileSync(draft, after, { flag: 'wx', mode: 0o600 });
        chmodSync(draft, statSync(absolutePath).mode);
      } else {
        const made = mkdirSync(dirname(absolutePath), { recursive: true });
        if (made) madeFolders.push(made);
        writeFileSync(draft, after, { flag: 'wx' });
      }
    }
    for (const file of staged) {
      if (!file.before && existsSync(file.absolutePath)) {
        throw new Error(`${basename(file.absolutePath)} exists by now. Read it, and edit it by its anchors.`);
      }
      renameSync(file.draft, file.absolutePath);
      replaced.push(file);
    }
  } catch (error) {
    for (const { absolutePath, before } of replaced) {
      if (before) writeFileSync(absolutePath, before);
      else rmSync(absolutePath);
    }
    for (const folder of madeFolders) rmSync(folder, { recursive: true, force: true });
    throw error;
  } finally {
    for (const { draft } of staged) rmSync(draft, { force: true });
  }
}
