import type { LanguageRules, Library } from './rules';

const library: Library = {
  '*': { ToString: '() => string' },
  'IEnumerable<T> IAsyncEnumerable<T> IQueryable<T> DbSet<T> ICollection<T> IList<T> List<T> IReadOnlyList<T> IReadOnlyCollection<T> HashSet<T> Queue<T> Stack<T> Array<T> Span<T> ReadOnlySpan<T>':
    {
      '[each] [at]': 'T',
      'Count Length': 'int',
      'First FirstOrDefault Last LastOrDefault Single SingleOrDefault Find ElementAt Dequeue Peek Pop MinBy MaxBy':
        '((T) => ?) => T',
      'Where OrderBy OrderByDescending ThenBy ThenByDescending Distinct DistinctBy Skip Take Concat Reverse':
        '((T) => ?) => IEnumerable<T>',
      Select: '((T) => U) => IEnumerable<U>',
      'Any All ForEach Sum Min Max SelectMany GroupBy ToDictionary RemoveAll': '((T) => ?) => ?',
      ToList: '() => List<T>',
      ToArray: '() => Array<T>',
    },
  'Dictionary<K, V> IDictionary<K, V> IReadOnlyDictionary<K, V> ConcurrentDictionary<K, V>': {
    '[at]': 'V',
    '[each]': 'KeyValuePair<K, V>',
    Keys: 'IEnumerable<K>',
    Values: 'IEnumerable<V>',
    TryGetValue: '(K, V) => bool',
    'GetValueOrDefault GetOrAdd': '() => V',
  },
  'KeyValuePair<K, V>': { Key: 'K', Value: 'V' },
  'Task<T> ValueTask<T>': { '[await] Result': 'T', ConfigureAwait: '() => Self' },
  'Lazy<T> Nullable<T> IOptions<T>': { Value: 'T' },
  'Action<T> Predicate<T> Func<T>': { '[call]': '(T) => ?' },
  string: {
    'Trim ToLower ToLowerInvariant ToUpper Replace Substring Format Join': '() => string',
    Length: 'int',
    Empty: 'string',
  },
};

export const csharp: LanguageRules = {
  family: 'dotnet',
  locate: (specifier) => ({ namespace: specifier }),
  sees: () => true,
  sharesOpens: true,
  nestedNamespaces: true,
  attachedMembers: true,
  overloads: true,
  library,
  conversions: {
    int: ['long', 'float', 'double', 'decimal'],
    long: ['float', 'double', 'decimal'],
    float: ['double'],
    double: ['float', 'decimal'],
    char: ['int'],
    bool: [],
    string: ['String', 'ReadOnlySpan'],
  },
};
