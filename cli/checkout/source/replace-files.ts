import { randomUUID } from 'node:crypto';
import { accessSync, chmodSync, constants, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface Replacement {
  absolutePath: string;
  before: Buffer;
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
  try {
    for (const { absolutePath, after, draft } of staged) {
      accessSync(absolutePath, constants.W_OK);
      writeFileSync(draft, after, { flag: 'wx', mode: 0o600 });
      chmodSync(draft, statSync(absolutePath).mode);
    }
    for (const file of staged) {
      renameSync(file.draft, file.absolutePath);
      replaced.push(file);
    }
  } catch (error) {
    for (const { absolutePath, before } of replaced) writeFileSync(absolutePath, before);
    throw error;
  } finally {
    for (const { draft } of staged) rmSync(draft, { force: true });
  }
}
