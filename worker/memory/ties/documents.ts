import type { Tie } from '../../core/ties';
import { changeProject, type Reach } from '../../platform/postgres';

/** Ties a document's chunks to the file that it is named for, so that recall says when the two differ. */
export async function tieDocument(reach: Reach, name: string, fileHash: string | undefined): Promise<void> {
  const ties: Tie[] = fileHash ? [{ path: name, hash: fileHash }] : [];
  await changeProject(reach, [
    'UPDATE memories SET ties = $5::jsonb WHERE space = $1 AND project = $2 AND document = $4 AND ties <> $5::jsonb',
    name,
    JSON.stringify(ties),
  ]);
}
