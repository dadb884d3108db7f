import { foldersAbove, joinPath } from '../paths';
import type { Reader } from '../reader';
import type { LanguageRules, Library } from './rules';

const library: Library = {
  'vector<T> list<T> deque<T> array<T> set<T> unordered_set<T> queue<T> stack<T> span<T>': {
    '[each] [at]': 'T',
    'at front back top begin rbegin find data emplace_back': '() => T',
  },
  'map<K, V> unordered_map<K, V>': {
    '[at]': 'V',
    at: '() => V',
    '[each]': 'pair<K, V>',
    'find begin': '() => pair<K, V>',
  },
  'pair<K, V>': { first: 'K', second: 'V' },
};

const INCLUDE_FOLDERS = ['', 'include', 'inc', 'src'];

/** The build's include path is not known, so the usual folders around the importer stand for it. */
function locate(specifier: string, importer: string, reader: Reader): string | undefined {
  return foldersAbove(importer)
    .flatMap((folder) => INCLUDE_FOLDERS.map((include) => joinPath(folder, include, specifier)))
    .find((path) => reader.has(path));
}

function stemOf(path: string): string {
  return path.replace(/\.\w+$/, '').replace(/(^|\/)(include|inc|src)\//g, '$1');
}

const NUMBERS = [
  'int',
  'size_t',
  'uint64_t',
  'uint32_t',
  'int64_t',
  'int32_t',
  'double',
  'float',
  'char',
  'bool',
];

export const c: LanguageRules = {
  family: 'c',
  locate,
  sees: () => true,
  closeness(user, definer, reader) {
    const included = (reader.facts(user)?.imports ?? []).flatMap(
      ({ from }) => locate(from, user, reader) ?? [],
    );
    if (included.includes(definer)) return 'included';
    return included.some((header) => stemOf(header) === stemOf(definer)) ? 'declared' : undefined;
  },
};

export const cpp: LanguageRules = {
  ...c,
  nestedNamespaces: true,
  attachedMembers: true,
  overloads: true,
  callMethod: 'operator()',
  library,
  transparent: ['unique_ptr', 'shared_ptr', 'weak_ptr', 'optional'],
  conversions: Object.fromEntries(NUMBERS.map((type) => [type, NUMBERS.filter((other) => other !== type)])),
};
