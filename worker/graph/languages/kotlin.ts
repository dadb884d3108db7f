import { java } from './java';
import type { LanguageRules, Library } from './rules';

const library: Library = {
  ...java.library,
  '*': {
    'apply also takeIf takeUnless': '((Self) => ?) => Self',
    'let run use': '((Self) => U) => U',
    toString: '() => String',
  },
  '': {
    lazy: '(() => U) => Lazy<U>',
    'listOf mutableListOf setOf arrayOf': '(U) => List<U>',
    'requireNotNull checkNotNull': '(U) => U',
  },
  'Lazy<T>': { value: 'T' },
  'List<T> MutableList<T> Set<T> MutableSet<T> Collection<T> Iterable<T> Sequence<T> Array<T> ArrayDeque<T>':
    {
      '[each] [at]': 'T',
      size: 'Int',
      'first firstOrNull last lastOrNull single singleOrNull find get getOrNull removeFirst':
        '((T) => ?) => T',
      'filter filterNot sortedBy distinct drop take toList toMutableList onEach': '((T) => ?) => Self',
      'map mapNotNull': '((T) => U) => List<U>',
      'forEach any all none count sumOf flatMap groupBy associateBy': '((T) => ?) => ?',
    },
  'Map<K, V> MutableMap<K, V>': {
    '[at]': 'V',
    'getValue getOrPut': '() => V',
    values: 'List<V>',
    keys: 'List<K>',
  },
};

export const kotlin: LanguageRules = {
  ...java,
  attachedMembers: true,
  callMethod: 'invoke',
  library,
  conversions: {
    ...java.conversions,
    Int: ['int', 'Long', 'long', 'Number'],
    Long: ['long', 'Number'],
    Double: ['double', 'Float', 'Number'],
    Char: ['char'],
  },
};
