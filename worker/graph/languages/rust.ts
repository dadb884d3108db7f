import { folderOf, foldersAbove, joinPath, nearest } from '../../core/repo-paths';
import type { Reader } from '../reader';
import type { LanguageRules, Library } from './rules';

const library: Library = {
  '': { Some: '(T) => Option<T>', Ok: '(T) => Result<T>' },
  '*': { 'clone to_owned borrow borrow_mut by_ref default': '() => Self' },
  'Box Rc Arc': { 'new pin clone': '(T) => T' },
  'Option<T> Result<T, E>': {
    '[try] [each]': 'T',
    'unwrap expect unwrap_or unwrap_or_else unwrap_or_default get_or_insert_with': '() => T',
    'as_ref as_mut as_deref as_deref_mut take cloned copied or or_else': '() => Self',
    'filter inspect': '((T) => ?) => Self',
    map: '((T) => U) => Option<U>',
    and_then: '((T) => U) => U',
    'map_or map_or_else': '(?, (T) => U) => U',
    'is_some_and is_ok_and': '((T) => ?) => bool',
    'ok ok_or ok_or_else context with_context': '() => Option<T>',
    map_err: '((E) => U) => Result<T, U>',
    '[error]': 'E',
    unwrap_err: '() => E',
    err: '() => Option<E>',
    'iter iter_mut into_iter': '() => Iterator<T>',
  },
  'Vec<T> VecDeque<T> slice<T> HashSet<T> BTreeSet<T> BinaryHeap<T>': {
    '[each] [at]': 'T',
    'iter iter_mut into_iter drain': '() => Iterator<T>',
    'get get_mut first last first_mut last_mut pop pop_front pop_back front back peek': '() => Option<T>',
    'remove swap_remove': '() => T',
    'as_slice as_mut_slice to_vec as_ref': '() => Self',
    'retain sort_by_key': '((T) => ?) => ?',
    'sort_by sort_unstable_by': '((T, T) => ?) => ?',
  },
  'HashMap<K, V> BTreeMap<K, V> IndexMap<K, V>': {
    '[each]': 'tuple<K, V>',
    '[at]': 'V',
    'get get_mut remove insert': '() => Option<V>',
    'iter iter_mut into_iter drain': '() => Iterator<tuple<K, V>>',
    keys: '() => Iterator<K>',
    'values values_mut into_values': '() => Iterator<V>',
    entry: '() => Entry<V>',
  },
  'Entry<V>': { 'or_insert or_insert_with or_default': '() => V' },
  'Iterator<T> IntoIterator<T> IntoIter<T> Iter<T> DoubleEndedIterator<T> ExactSizeIterator<T>': {
    '[each]': 'T',
    'next next_back last nth peek': '() => Option<T>',
    'find max_by_key min_by_key': '((T) => ?) => Option<T>',
    'into_iter rev skip take chain cloned copied peekable fuse': '() => Iterator<T>',
    'filter take_while skip_while inspect': '((T) => ?) => Iterator<T>',
    'for_each any all position flat_map find_map': '((T) => ?) => ?',
    map: '((T) => U) => Iterator<U>',
    filter_map: '((T) => Option<U>) => Iterator<U>',
    enumerate: '() => Iterator<tuple<usize, T>>',
    zip: '(Iterator<U>) => Iterator<tuple<T, U>>',
  },
  'RefCell<T>': { 'borrow borrow_mut get_mut into_inner': '() => T', new: '(U) => RefCell<U>' },
  'Cell<T>': { 'get take into_inner': '() => T' },
  'Mutex<T> RwLock<T>': { 'lock read write into_inner': '() => Result<T>', new: '(U) => Mutex<U>' },
  'OnceLock<T> OnceCell<T>': { get_or_init: '() => T', get: '() => Option<T>' },
  'Weak<T>': { upgrade: '() => Option<T>' },
  'AsRef<T>': { as_ref: '() => T' },
  'Into<T>': { into: '() => T' },
  'Future<T>': { '[await]': 'T' },
};

function fileOfModule(folder: string, name: string, reader: Reader): string | undefined {
  return [joinPath(folder, `${name}.rs`), joinPath(folder, name, 'mod.rs')].find((path) => reader.has(path));
}

/** The files at which the crates of a file's package start, its library first. */
function declaredRoots(path: string, reader: Reader): string[] {
  const folder = foldersAbove(path).find((above) => reader.has(joinPath(above, 'Cargo.toml')));
  const roots = folder === undefined ? [] : (reader.manifest(joinPath(folder, 'Cargo.toml'))?.roots ?? []);
  return roots.map((root) => joinPath(folder ?? '', root));
}

function isCrateRoot(path: string, reader: Reader): boolean {
  const [, target] = /^(.*?)(?:^|\/)(?:tests|examples|benches|src\/bin)\/[^/]+$/.exec(path) ?? [];
  if (target !== undefined && reader.has(joinPath(target, 'Cargo.toml'))) return true;
  return /(^|\/)(lib|main|build)\.rs$/.test(path) || declaredRoots(path, reader).includes(path);
}

/** The file whose `mod` declares this one. */
function parentOf(path: string, reader: Reader): string | undefined {
  const place = path.replace(/(\/mod)?\.rs$/, '');
  const folder = folderOf(place);
  const name = place.slice(folder ? folder.length + 1 : 0);
  const candidates = [
    ...declaredRoots(path, reader).filter((root) => folderOf(root) === folder),
    ...['mod.rs', 'lib.rs', 'main.rs', 'tests.rs'].map((file) => joinPath(folder, file)),
    `${folder}.rs`,
  ];
  return candidates.find(
    (candidate) =>
      candidate !== path && reader.facts(candidate)?.imports.some(({ from }) => from === `./${name}`),
  );
}

function crateOf(path: string, reader: Reader): string {
  const seen = new Set<string>();
  let root = path;
  for (
    let parent: string | undefined = path;
    parent && !seen.has(parent);
    parent = parentOf(parent, reader)
  ) {
    seen.add(parent);
    root = parent;
  }
  return root;
}

function otherCrate(name: string, user: string, reader: Reader): string | undefined {
  const own = foldersAbove(user).map((folder) => reader.manifest(joinPath(folder, 'Cargo.toml')));
  const renamed = own.flatMap((manifest) => manifest?.paths ?? []).find(([alias]) => alias === name)?.[1][0];
  const [manifest] = nearest(reader.packages('Cargo.toml', renamed ?? name), user, (path) => path);
  const root = manifest && joinPath(folderOf(manifest), reader.manifest(manifest)?.roots?.[0] ?? '');
  return root && reader.has(root) ? root : undefined;
}

export const rust: LanguageRules = {
  family: 'rust',
  locate(specifier, importer, reader) {
    if (specifier.endsWith('.rs'))
      return [joinPath(folderOf(importer), specifier)].find((path) => reader.has(path));
    if (specifier.startsWith('./')) {
      const ownsFolder = /(^|\/)mod\.rs$/.test(importer) || isCrateRoot(importer, reader);
      const folders = [importer.slice(0, -'.rs'.length), folderOf(importer)];
      return (ownsFolder ? folders.reverse() : folders)
        .map((folder) => fileOfModule(folder, specifier, reader))
        .find(Boolean);
    }
    const [first = '', ...rest] = specifier.split('::');
    let module: string | undefined = importer;
    if (first === 'crate') module = crateOf(importer, reader);
    else if (first === 'super') module = parentOf(importer, reader);
    else if (first !== 'self') module = otherCrate(first, importer, reader);
    for (const name of rest) {
      if (!module) break;
      const inner: string | undefined =
        name === 'super' ? parentOf(module, reader) : (rust.locate(`./${name}`, module, reader) as string);
      if (!inner) break;
      module = inner;
    }
    return module;
  },
  ambient: (name, user, reader) =>
    /^[a-z]/.test(name)
      ? reader.remember(`crate ${name} ${folderOf(user)}`, (own) => otherCrate(name, user, own))
      : undefined,
  attachedMembers: true,
  overloads: true,
  hidesInherited: true,
  delegate: 'deref',
  library,
  transparent: [
    'Box',
    'Rc',
    'Arc',
    'Pin',
    'Cow',
    'Ref',
    'RefMut',
    'MutexGuard',
    'RwLockReadGuard',
    'RwLockWriteGuard',
    'LazyLock',
    'Lazy',
  ],
};
