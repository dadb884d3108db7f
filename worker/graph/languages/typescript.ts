import type { Manifest } from '../../core/facts';
import { folderOf, foldersAbove, joinPath, nearest } from '../../core/repo-paths';
import type { Reader } from '../reader';
import { aliasedPaths, autoImports, bundlerConfigs, componentsNamed } from './components';
import type { LanguageRules, Library } from './rules';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.d.ts', '.vue'];
const OUTPUT_FOLDER = /^(?:\.\/)?(?:dist|lib|build|out)\/(?:(?:esm?|cjs|types|src)\/)?/;
const LONGEST_EXTENDS = 10;

const library: Library = {
  'Array<T> ReadonlyArray<T>': {
    '[each] [at]': 'T',
    'at pop shift': '() => T',
    'find findLast': '((T) => ?) => T',
    'filter slice concat splice reverse toReversed values': '((T) => ?) => Self',
    'sort toSorted': '((T, T) => ?) => Self',
    'forEach some every findIndex flatMap': '((T) => ?) => ?',
    map: '((T) => U) => Array<U>',
    reduce: '((?, T) => ?) => ?',
    entries: '() => Array<tuple<number, T>>',
    from: '(Array<U>) => Array<U>',
  },
  'Set<T> ReadonlySet<T> Iterable<T> IterableIterator<T> Generator<T> AsyncIterable<T> AsyncGenerator<T>': {
    '[each]': 'T',
    forEach: '((T) => ?) => ?',
    'values keys': '() => Self',
  },
  'Map<K, V> ReadonlyMap<K, V> WeakMap<K, V>': {
    '[each]': 'tuple<K, V>',
    get: '() => V',
    keys: '() => Array<K>',
    values: '() => Array<V>',
    entries: '() => Self',
    forEach: '((V, K) => ?) => ?',
  },
  'FC<P> FunctionComponent<P> ComponentType<P>': { '[call]': '(P) => ?' },
  'Component<P> PureComponent<P>': { props: 'P' },
  'Record<K, V>': { '[at]': 'V' },
  'Promise<T> PromiseLike<T>': {
    '[await]': 'T',
    // biome-ignore lint/suspicious/noThenProperty: this is a table of names, and is never awaited.
    then: '((T) => U) => Promise<U>',
    'catch finally': '() => Self',
    resolve: '(U) => Promise<U>',
  },
  Object: {
    'freeze assign create': '(T) => T',
    values: '(Record<?, V>) => Array<V>',
    entries: '(Record<?, V>) => Array<tuple<string, V>>',
  },
};

function fileAt(path: string, reader: Reader): string | undefined {
  // TypeScript sources are imported under the suffix of their output.
  const stem = path.replace(/\.(?:[cm]?jsx?|d\.[cm]?ts)$/, '');
  const files = [path, ...EXTENSIONS.map((extension) => stem + extension)];
  const indexes = EXTENSIONS.map((extension) => joinPath(path, `index${extension}`));
  return [...files, ...indexes].find((candidate) => reader.has(candidate));
}

/** The places that a table of patterns gives for a specifier. The longest prefix wins. */
function mapped(paths: Manifest['paths'], specifier: string): string[] {
  const matches = (paths ?? []).flatMap(([pattern, targets]) => {
    const [prefix = '', suffix] = pattern.split('*');
    if (suffix === undefined) return pattern === specifier ? { rank: Infinity, targets } : [];
    if (!specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return [];
    const middle = specifier.slice(prefix.length, specifier.length - suffix.length);
    return { rank: prefix.length, targets: targets.map((target) => target.split('*').join(middle)) };
  });
  return matches.sort((left, right) => right.rank - left.rank)[0]?.targets ?? [];
}

function firstFile(folder: string, targets: string[], reader: Reader): string | undefined {
  for (const target of targets) {
    const file = fileAt(joinPath(folder, target), reader);
    if (file) return file;
  }
  return undefined;
}

/** A package's entry, where its manifest often names build output that only its source stands for. */
function inPackage(manifest: string, subpath: string, reader: Reader): string | undefined {
  const targets = mapped(reader.manifest(manifest)?.paths, subpath);
  const sources = targets.flatMap((target) =>
    ['src/', ''].map((folder) => target.replace(OUTPUT_FOLDER, folder)),
  );
  return firstFile(folderOf(manifest), [...sources, ...targets, subpath, joinPath('src', subpath)], reader);
}

function workspaceOf(
  specifier: string,
  importer: string,
  reader: Reader,
): [manifest: string, subpath: string] | undefined {
  const [, name = '', rest = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
  const [manifest] = nearest(reader.packages('package.json', name), importer, (path) => path);
  return manifest ? [manifest, `.${rest}`] : undefined;
}

/** A tsconfig and all that it extends, the one that wins first. */
function configChain(path: string, reader: Reader, chain: string[] = []): string[] {
  if (chain.includes(path) || chain.length >= LONGEST_EXTENDS) return chain;
  chain.push(path);
  for (const base of reader.manifest(path)?.extends?.toReversed() ?? []) {
    const [from, relative] = base.startsWith('.')
      ? [path, base]
      : (workspaceOf(base, path, reader) ?? [path, base]);
    const stem = joinPath(folderOf(from), relative);
    const found = [stem, `${stem}.json`, joinPath(stem, 'tsconfig.json')].find((candidate) =>
      reader.has(candidate),
    );
    if (found) configChain(found, reader, chain);
  }
  return chain;
}

function throughConfig(specifier: string, importer: string, reader: Reader): string | undefined {
  const config = foldersAbove(importer)
    .flatMap((folder) =>
      ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json'].map((name) => joinPath(folder, name)),
    )
    .find((path) => reader.has(path));
  const chain = config ? configChain(config, reader) : [];
  const withBase = chain.find((path) => reader.manifest(path)?.roots);
  const withPaths = chain.find((path) => reader.manifest(path)?.paths);
  const base = withBase && joinPath(folderOf(withBase), reader.manifest(withBase)?.roots?.[0] ?? '');
  const aliased =
    withPaths &&
    firstFile(base ?? folderOf(withPaths), mapped(reader.manifest(withPaths)?.paths, specifier), reader);
  return aliased ?? (base === undefined ? undefined : firstFile(base, [specifier], reader));
}

/** Through the aliases of the package's bundler, or else its framework's own. */
function throughAlias(specifier: string, importer: string, reader: Reader): string | undefined {
  const configs = bundlerConfigs(specifier, importer, reader);
  const stated = configs.map((config) =>
    firstFile(folderOf(config), mapped(reader.manifest(config)?.paths, specifier), reader),
  );
  return stated.find(Boolean) ?? firstFile('', aliasedPaths(specifier, importer, reader), reader);
}

function locate(specifier: string, importer: string, reader: Reader): string | undefined {
  if (specifier.startsWith('.')) {
    const path = joinPath(folderOf(importer), specifier);
    const manifest = joinPath(path, 'package.json');
    return fileAt(path, reader) ?? (reader.has(manifest) ? inPackage(manifest, '.', reader) : undefined);
  }
  const aliased = throughConfig(specifier, importer, reader) ?? throughAlias(specifier, importer, reader);
  if (aliased) return aliased;
  if (specifier.startsWith('#')) {
    const own = foldersAbove(importer)
      .map((folder) => joinPath(folder, 'package.json'))
      .find((path) => reader.has(path));
    return own && inPackage(own, specifier, reader);
  }
  const workspace = workspaceOf(specifier, importer, reader);
  return workspace && inPackage(...workspace, reader);
}

export const typescript: LanguageRules = {
  family: 'javascript',
  locate: (specifier, importer, reader) =>
    reader.remember(`javascript ${folderOf(importer)}\0${specifier}`, (own) =>
      locate(specifier, importer, own),
    ),
  suppliers: componentsNamed,
  autoImports,
  attachedMembers: true,
  library,
  transparent: [
    'Readonly',
    'Partial',
    'Required',
    'NonNullable',
    'Pick',
    'Omit',
    'InstanceType',
    'NoInfer',
    'PropsWithChildren',
  ],
};
