import type { Reader } from '../reader';
import type { Callable, Outside, Value } from '../resolve/values';
import type { LanguageRules, Library, Located } from './rules';

const library: Library = {
  '*': { ToString: '() => string', GetType: '() => Type', GetHashCode: '() => int', Equals: '() => bool' },
  'IEnumerable<T> IAsyncEnumerable<T> IOrderedEnumerable<T> IQueryable<T> DbSet<T> ICollection<T> Collection<T> IList<T> List<T> LinkedList<T> IReadOnlyList<T> IReadOnlyCollection<T> ReadOnlyCollection<T> ObservableCollection<T> ISet<T> HashSet<T> SortedSet<T> Queue<T> Stack<T> ConcurrentQueue<T> ConcurrentBag<T> ImmutableArray<T> ImmutableList<T> Array<T> Span<T> ReadOnlySpan<T>':
    {
      '[each] [at]': 'T',
      'Count Length': 'int',
      'First FirstOrDefault Last LastOrDefault Single SingleOrDefault Find ElementAt Dequeue Peek Pop MinBy MaxBy':
        '((T) => ?) => T',
      'FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync FindAsync': '((T) => ?) => Task<T>',
      'Where OrderBy OrderByDescending ThenBy ThenByDescending Distinct DistinctBy Skip SkipWhile Take TakeWhile Concat Union Except Append Prepend Reverse AsEnumerable AsQueryable AsNoTracking Include':
        '((T) => ?) => IEnumerable<T>',
      'Select Cast OfType': '((T) => U) => IEnumerable<U>',
      SelectMany: '((T) => IEnumerable<U>) => IEnumerable<U>',
      GroupBy: '((T) => U) => IEnumerable<IGrouping<U, T>>',
      'Any All Exists Contains': '((T) => ?) => bool',
      'ForEach Sum Min Max ToDictionary ToLookup RemoveAll FindIndex': '((T) => ?) => ?',
      'Add Push Enqueue': '(T) => ?',
      'TryDequeue TryPeek TryPop': '(T) => bool',
      'ToList FindAll': '((T) => ?) => List<T>',
      ToListAsync: '() => Task<List<T>>',
      ToArray: '() => Array<T>',
      ToHashSet: '() => HashSet<T>',
      'AsSpan Slice': '() => Span<T>',
    },
  'IGrouping<K, T>': { Key: 'K', '...': 'IEnumerable<T>' },
  'Dictionary<K, V> IDictionary<K, V> IReadOnlyDictionary<K, V> ConcurrentDictionary<K, V> SortedDictionary<K, V> ImmutableDictionary<K, V> FrozenDictionary<K, V>':
    {
      '[at]': 'V',
      Keys: 'IEnumerable<K>',
      Values: 'IEnumerable<V>',
      'TryGetValue TryRemove TryAdd Add': '(K, V) => bool',
      'GetValueOrDefault GetOrAdd': '(K, (K) => V) => V',
      '...': 'IEnumerable<KeyValuePair<K, V>>',
    },
  'KeyValuePair<K, V>': { 'Key 0': 'K', 'Value 1': 'V' },
  'Task<T> ValueTask<T>': {
    '[await] Result': 'T',
    'ConfigureAwait GetAwaiter': '() => Self',
    GetResult: '() => T',
  },
  'Lazy<T> Nullable<T> IOptions<T> AsyncLocal<T> ThreadLocal<T>': {
    Value: 'T',
    GetValueOrDefault: '() => T',
  },
  'Expression<T>': { Compile: '() => T' },
  'string String': {
    'Trim TrimStart TrimEnd ToLower ToLowerInvariant ToUpper ToUpperInvariant Replace Substring Format Join Concat':
      '() => string',
    'StartsWith EndsWith Contains IsNullOrEmpty IsNullOrWhiteSpace': '() => bool',
    Split: '() => Array<string>',
    AsSpan: '() => ReadOnlySpan<char>',
    IndexOf: '() => int',
    '[each] [at]': 'char',
    Length: 'int',
    Empty: 'string',
  },
  'Type MemberInfo PropertyInfo FieldInfo MethodInfo ParameterInfo': {
    'Name FullName': 'string',
    'BaseType DeclaringType PropertyType FieldType ReturnType ParameterType': 'Type',
  },
  Exception: { Message: 'string' },
  Environment: { NewLine: 'string' },
};

/** The library's delegates take any number of type arguments. */
function functionType({ name, args }: Outside): Callable | undefined {
  const [first] = args;
  const callable = (parameters: Value[], result?: Value): Callable => ({
    kind: 'function',
    parameters: () => parameters,
    result: () => result,
    isOutside: true,
  });
  if (name === 'Expression') return first?.kind === 'outside' ? functionType(first) : undefined;
  if (name === 'Func') return callable(args.slice(0, -1), args.at(-1));
  return name === 'Action' || name === 'Predicate' ? callable(args) : undefined;
}

/** A `using` within a namespace may continue that namespace, or one around it. */
function locate(specifier: string, importer: string, reader: Reader): Located {
  const parts =
    reader
      .facts(importer)
      ?.definitions.find(({ namespace }) => namespace)
      ?.namespace?.split('.') ?? [];
  const relative = parts.map((_, at) => [...parts.slice(0, parts.length - at), specifier].join('.'));
  return { namespace: [specifier, ...relative].find((name) => reader.namespaceMember(name)) ?? specifier };
}

const SEQUENCES = [
  'ReadOnlySpan',
  'Span',
  'IList',
  'IReadOnlyList',
  'ICollection',
  'IReadOnlyCollection',
  'IEnumerable',
];

export const csharp: LanguageRules = {
  family: 'dotnet',
  locate,
  sees: () => true,
  sharesOpens: true,
  nestedNamespaces: true,
  attachedMembers: true,
  overloads: true,
  namedArguments: true,
  staticExtensions: true,
  exactGenerics: true,
  neverGeneric: ['Span', 'ReadOnlySpan', 'collection'],
  library,
  functionType,
  conversions: {
    int: ['long', 'uint', 'ulong', 'short', 'byte', 'float', 'double', 'decimal', 'IComparable'],
    long: ['float', 'double', 'decimal', 'IComparable'],
    float: ['double'],
    double: ['float', 'decimal'],
    char: ['int'],
    bool: [],
    string: ['String', 'ReadOnlySpan', 'FormattableString', 'IComparable', 'IEnumerable'],
    Array: SEQUENCES,
    Span: ['ReadOnlySpan'],
    Dictionary: ['IDictionary', 'IReadOnlyDictionary', ...SEQUENCES.slice(4)],
    List: SEQUENCES.slice(2),
    collection: [...SEQUENCES.slice(0, 2), 'Array', 'List', 'HashSet', ...SEQUENCES.slice(2)],
  },
};
