import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function findPackageRoot(folder: string): string {
  const isRoot = existsSync(join(folder, 'wrangler.toml')) || dirname(folder) === folder;
  return isRoot ? folder : findPackageRoot(dirname(folder));
}

const root = findPackageRoot(dirname(fileURLToPath(import.meta.url)));

/** A file that ships in Sheaf's package, from the built code and from its source alike. */
export function packageFile(...segments: string[]): string {
  return join(root, ...segments);
}

/** What Node runs for the `sheaf` command. */
export const MAIN_SCRIPT: string = packageFile('dist/cli/main.js');
