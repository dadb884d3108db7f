import { folderOf, foldersAbove, joinPath } from '../paths';
import type { LanguageRules } from './rules';

export const ruby: LanguageRules = {
  family: 'ruby',
  locate(specifier, importer, reader) {
    const loadPath = foldersAbove(importer).flatMap((folder) => [joinPath(folder, 'lib'), folder]);
    return (specifier.startsWith('.') ? [folderOf(importer)] : loadPath)
      .map((folder) => joinPath(folder, specifier.replace(/(\.rb)?$/, '.rb')))
      .find((path) => reader.has(path));
  },
  sees: () => true,
  nestedNamespaces: true,
  attachedMembers: true,
  initializer: 'initialize',
  library: {
    '*': { 'dup clone freeze tap': '((Self) => ?) => Self' },
    'Array<T>': {
      '[at]': 'T',
      'first last find': '((T) => ?) => T',
      'each select reject sort_by': '((T) => ?) => Self',
      map: '((T) => U) => Array<U>',
    },
  },
};
