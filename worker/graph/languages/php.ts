import { folderOf, joinPath } from '../../core/repo-paths';
import type { LanguageRules } from './rules';

export const php: LanguageRules = {
  family: 'php',
  locate(specifier, importer, reader) {
    if (!specifier.startsWith('./')) return { namespace: specifier };
    return [joinPath(folderOf(importer), specifier), joinPath(specifier)].find((path) => reader.has(path));
  },
  sees: () => true,
  nestedNamespaces: true,
  initializer: '__construct',
  callMethod: '__invoke',
  library: { 'Array<T>': { '[each] [at]': 'T' } },
};
