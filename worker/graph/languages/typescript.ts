import { folderOf, joinPath } from '../paths';
import type { ImportRules } from './rules';

const EXTENSIONS = ['.ts', '.tsx', '.d.ts', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs'];

export const typescript: ImportRules = {
  locate(specifier, importer, snapshot) {
    if (!specifier.startsWith('.')) return undefined;
    const path = joinPath(folderOf(importer), specifier);
    // TypeScript sources are imported under the suffix of their output.
    const stem = path.replace(/\.[cm]?jsx?$/, '');
    const candidates = [
      path,
      ...EXTENSIONS.map((extension) => stem + extension),
      ...EXTENSIONS.map((extension) => joinPath(path, `index${extension}`)),
    ];
    return candidates.find((candidate) => snapshot.has(candidate));
  },
};
