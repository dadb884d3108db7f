import { folderOf, foldersAbove, joinPath, nearest } from '../../core/repo-paths';
import type { LanguageRules } from './rules';

/** Rails gives a view, and so a helper, every helper's methods and those that a controller shares. */
const IN_VIEW = /\.erb$|_helper\.rb$/;
const HELPS_VIEWS = /(?:^|\/)(?:helpers|controllers)\//;

const QUERIES = [
  'all where not or merge order reorder limit offset includes preload eager_load joins left_joins left_outer_joins',
  'distinct group having unscoped unscope none lock find find_by find_by! find_sole_by sole first first! last take',
  'find_or_create_by find_or_create_by! find_or_initialize_by create_or_find_by first_or_create first_or_create!',
  'first_or_initialize build create create! reload each find_each each_with_index select reject sort_by',
].join(' ');

export const ruby: LanguageRules = {
  family: 'ruby',
  locate(specifier, importer, reader) {
    const loadPath = foldersAbove(importer).flatMap((folder) => [joinPath(folder, 'lib'), folder]);
    return (specifier.startsWith('.') ? [folderOf(importer)] : loadPath)
      .map((folder) => joinPath(folder, specifier.replace(/(\.rb)?$/, '.rb')))
      .find((path) => reader.has(path));
  },
  autoImports(name, user, reader) {
    if (!IN_VIEW.test(user)) return [];
    const definers = reader.defining(name, (path) => HELPS_VIEWS.test(path));
    return nearest(definers, user, (path) => path).map((path) => ({ path, name }));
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
    // Active Record's. A relation counts as one of its records.
    'Base ApplicationRecord': {
      [QUERIES]: '((Self) => ?) => Self',
      'map flat_map filter_map': '((Self) => U) => Array<U>',
      to_a: '() => Array<Self>',
    },
  },
};
