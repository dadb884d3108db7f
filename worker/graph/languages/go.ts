import { folderOf, joinPath } from '../../core/repo-paths';
import type { LanguageRules } from './rules';

export const go: LanguageRules = {
  family: 'go',
  locate(specifier, _importer, reader) {
    // The longest module path that the import starts with owns it.
    const parts = specifier.split('/');
    for (let count = parts.length; count > 0; count--) {
      const [manifest] = reader.packages('go.mod', parts.slice(0, count).join('/'));
      if (manifest) return { folder: joinPath(folderOf(manifest), ...parts.slice(count)) };
    }
    return undefined;
  },
  sees: (user, definer) => folderOf(user) === folderOf(definer),
  attachedMembers: true,
  structural: true,
  castsResults: true,
  library: {
    '': { append: '(T) => T' },
    'slice<T>': { '[each] [at]': 'T' },
    'map<K, V>': { '[each] [at]': 'V', '[key]': 'K' },
    'chan<T>': { '[each] [key]': 'T' },
    sync: { OnceValue: '(T) => T' },
    'Pointer<T>': { 'Load Swap': '() => T' },
  },
};
