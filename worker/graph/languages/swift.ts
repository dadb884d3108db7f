import type { LanguageRules, Library } from './rules';

const library: Library = {
  'Array<T> Set<T>': {
    '[each] [at] first last': 'T',
    count: 'Int',
    'filter sorted reversed': '((T) => ?) => Self',
    'map compactMap': '((T) => U) => Array<U>',
    'forEach flatMap contains allSatisfy': '((T) => ?) => ?',
    'removeFirst removeLast popLast': '() => T',
  },
  'Dictionary<K, V>': { '[at]': 'V', values: 'Array<V>', keys: 'Array<K>' },
  'Result<T, E>': { get: '() => T' },
};

export const swift: LanguageRules = {
  family: 'swift',
  // An import names a module, whose files the build decides. Of two like names, the nearer one wins.
  locate: () => undefined,
  sees: () => true,
  attachedMembers: true,
  overloads: true,
  callMethod: 'callAsFunction',
  library,
  transparent: ['Optional'],
  conversions: {
    Int: ['Double', 'Float', 'Int64', 'UInt', 'UInt64', 'TimeInterval'],
    Double: ['Float', 'TimeInterval'],
    Bool: [],
  },
};
