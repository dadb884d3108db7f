import { folderOf, foldersAbove, joinPath } from '../../core/repo-paths';
import type { Reader } from '../reader';
import type { LanguageRules, Library } from './rules';

const library: Library = {
  '': {
    'list sorted reversed set frozenset tuple iter': '(Iterable<T>) => list<T>',
    'next min max': '(Iterable<T>) => T',
    enumerate: '(Iterable<T>) => list<tuple<int, T>>',
    zip: '(Iterable<T>, Iterable<U>) => list<tuple<T, U>>',
  },
  'list<T> List<T> set<T> Set<T> frozenset<T> Sequence<T> MutableSequence<T> Collection<T> deque<T> Deque<T> Iterable<T> AsyncIterable<T>':
    { '[each] [at]': 'T', 'pop popleft': '() => T', copy: '() => Self' },
  'tuple<T> Tuple<T>': { '[each] [at]': 'T' },
  'Iterator<T> Generator<T> AsyncIterator<T> AsyncGenerator<T> ContextManager<T> AbstractContextManager<T>': {
    '[each] [yield]': 'T',
    '__enter__ __aenter__': '() => T',
  },
  'dict<K, V> Dict<K, V> Mapping<K, V> MutableMapping<K, V> defaultdict<K, V> OrderedDict<K, V>': {
    '[each]': 'K',
    '[at]': 'V',
    'get pop setdefault': '() => V',
    keys: '() => list<K>',
    values: '() => list<V>',
    items: '() => list<tuple<K, V>>',
    copy: '() => Self',
  },
  'ContextVar<T> Queue<T>': { get: '() => T' },
  'Awaitable<T> Task<T> Future<T>': { '[await]': 'T' },
};

function moduleAt(path: string, reader: Reader): string | undefined {
  return [joinPath(path, '__init__.py'), `${path}.py`, `${path}.pyi`].find((candidate) =>
    reader.has(candidate),
  );
}

/** Where absolute imports may start: each folder above that is no package, its `src`, and what it declares. */
function rootsOf(folder: string, reader: Reader): string[] {
  return foldersAbove(joinPath(folder, '_'))
    .filter((above) => above === '' || !reader.has(joinPath(above, '__init__.py')))
    .flatMap((root) => {
      const declared = reader.manifest(joinPath(root, 'pyproject.toml'))?.roots ?? [];
      return [root, ...[...declared, 'src'].map((inner) => joinPath(root, inner))];
    });
}

/** The roots of another project in the repo that is named like the package. */
function siblingRoots(name: string, reader: Reader): string[] {
  return reader.packages('pyproject.toml', name).flatMap((manifest) => rootsOf(folderOf(manifest), reader));
}

export const python: LanguageRules = {
  family: 'python',
  locate(specifier, importer, reader) {
    const dots = specifier.length - specifier.replace(/^\.+/, '').length;
    const path = specifier.slice(dots).replaceAll('.', '/');
    const folder = folderOf(importer);
    if (dots > 0) return moduleAt(joinPath(folder, '../'.repeat(dots - 1), path), reader);
    return reader.remember(`python ${folder}\0${path}`, (own) => {
      const firstIn = (roots: string[]): string | undefined =>
        roots.map((root) => moduleAt(joinPath(root, path), own)).find(Boolean);
      const roots = own.remember(`python roots ${folder}`, (inner) => rootsOf(folder, inner));
      return firstIn(roots) ?? firstIn(siblingRoots(path.split('/')[0] ?? '', own));
    });
  },
  submodule: (module, name, reader) =>
    module.endsWith('__init__.py') ? moduleAt(joinPath(folderOf(module), name), reader) : undefined,
  spellsModules: true,
  joinSpecifier: (specifier, name) => (specifier.endsWith('.') ? specifier + name : `${specifier}.${name}`),
  providers: (user) => [user, ...foldersAbove(user).map((folder) => joinPath(folder, 'conftest.py'))],
  callMethod: '__call__',
  initializer: '__init__',
  library,
  transparent: [
    'Optional',
    'Annotated',
    'ClassVar',
    'Final',
    'Required',
    'NotRequired',
    'Mapped',
    'type',
    'Type',
  ],
};

/** A template imports macros by their file's path below the folder of templates. */
export const jinja: LanguageRules = {
  family: python.family,
  locate: (specifier, importer, reader) =>
    foldersAbove(importer)
      .toReversed()
      .map((folder) => joinPath(folder, specifier))
      .find((path) => reader.has(path)),
};
