import { locate, visible } from './c-includes';
import type { LanguageRules, Library } from './rules';

const library: Library = {
  'vector<T> list<T> deque<T> array<T> set<T> unordered_set<T> queue<T> stack<T> span<T>': {
    '[each] [at]': 'T',
    size: '() => size_t',
    empty: '() => bool',
    'at front back top begin rbegin find data emplace_back': '() => T',
  },
  'map<K, V> unordered_map<K, V>': {
    '[at]': 'V',
    at: '() => V',
    '[each]': 'pair<K, V>',
    'find begin': '() => pair<K, V>',
  },
  'pair<K, V>': { 'first 0': 'K', 'second 1': 'V' },
  'string string_view': {
    'c_str data': '() => chars',
    'size length find': '() => size_t',
    substr: '() => Self',
    '[at]': 'char',
  },
  chars: { '[at]': 'char' },
  std: { 'move forward ref cref min max': '(T) => T', to_string: '() => string' },
};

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
  visible,
};

export const cpp: LanguageRules = {
  ...c,
  nestedNamespaces: true,
  attachedMembers: true,
  overloads: true,
  templates: true,
  exactGenerics: true,
  callMethod: 'operator()',
  library,
  transparent: ['unique_ptr', 'shared_ptr', 'weak_ptr', 'optional'],
  conversions: {
    ...Object.fromEntries(NUMBERS.map((type) => [type, NUMBERS.filter((other) => other !== type)])),
    chars: ['string_view', 'string', 'void', 'char'],
  },
};
