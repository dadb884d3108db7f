import type { Definition } from '../../core/facts';
import { folderOf, foldersAbove, joinPath } from '../../core/repo-paths';
import type { Reader } from '../reader';
import type { SymbolId } from '../resolve/values';

const INCLUDE_FOLDERS = ['', 'include', 'inc', 'src'];
const SOURCE = /\.(c|cc|cpp|cxx|c\+\+|cu|m|mm)$/i;
const MOST_INCLUDED = 200;

/** Repos redefine these for a test or another platform, and the rest of their code still means the library's. */
const STANDARD = new RegExp(
  `^(${[
    '(m|c|re)alloc|free|abort|exit|assert|getenv|qsort|bsearch|abs|rand|atoi|atol|atof|time|clock|sleep|signal',
    'mem(cpy|move|set|cmp|chr)|strn?(len|cmp|casecmp|cpy|cat|dup)|str(r?chr|str|tok|error|ftime|tou?ll?|tod)',
    'v?(f|s|sn|as)?printf|[fs]?scanf|f?(put[sc]|get[sc])|f(d?open|close|read|write|flush|seek|tell|eof|error)|clearerr',
    'is(alpha|alnum|digit|xdigit|space|upper|lower|print|nan|inf)|to(upper|lower)',
    'open|close|read|write|lseek|[fl]?stat|unlink|rename|mkdir|m(un)?map|socket|connect|accept|bind|listen|send|recv|poll|select',
  ].join('|')})$`,
);

/** The build's include path is not known, so the usual folders around the importer stand for it. */
export function locate(specifier: string, importer: string, reader: Reader): string | undefined {
  // The files of a folder include much the same headers.
  return reader.remember(`header ${folderOf(importer)}\0${specifier}`, (own) =>
    foldersAbove(importer)
      .flatMap((folder) => INCLUDE_FOLDERS.map((include) => joinPath(folder, include, specifier)))
      .find((path) => own.has(path)),
  );
}

/** What a file includes, itself first. A header that is not found stands as it is written. */
function includedBy(user: string, reader: Reader): string[] {
  return reader.remember(`included ${user}`, (own) => {
    const paths = new Set([user]);
    for (const path of paths) {
      if (paths.size > MOST_INCLUDED) break;
      const direct = own.remember(`includes ${path}`, (inner) =>
        (inner.facts(path)?.imports ?? []).map(({ from }) => locate(from, path, inner) ?? from),
      );
      for (const each of direct) paths.add(each);
    }
    return [...paths];
  });
}

function stemOf(path: string): string {
  return path.replace(/\.\w+$/, '').replace(/(^|\/)(include|inc|src)\//g, '$1');
}

/** A body that the linker finds for any file that has its prototype. */
function isLinked({ kind, hidden, isMacro }: Definition): boolean {
  return !hidden && !isMacro && (kind === 'function' || kind === 'constant');
}

/** The definitions that a file can mean: those that it includes, and the bodies of their prototypes. */
export function visible(found: SymbolId[], user: string, reader: Reader): SymbolId[] {
  const all = found.flatMap((symbol) => {
    const definition = reader.facts(symbol.path)?.definitions[symbol.index];
    return definition ? { symbol, definition, path: symbol.path } : [];
  });
  type Candidate = (typeof all)[number];
  const isIncluded = ({ path }: Candidate): boolean =>
    path === user || includedBy(user, reader).some((each) => each === path || path.endsWith(`/${each}`));
  // Only a source file includes another, so its own includes tell.
  const isBuiltIn = (each: Candidate): boolean =>
    each.path === user ||
    (Boolean(reader.facts(user)?.imports.some(({ from }) => SOURCE.test(from))) && isIncluded(each));
  const reachable = all.filter(
    (each) => !SOURCE.test(each.path) || isLinked(each.definition) || isBuiltIn(each),
  );
  // A source file may be built into another by means that are not seen here.
  if (reachable.length === 0)
    return all
      .filter(({ definition }) => definition.kind === 'class' && !definition.hidden)
      .map(({ symbol }) => symbol);
  const isStandard = STANDARD.test(all[0]?.definition.name ?? '');
  const bodies = new Set(reachable.filter(({ definition }) => !definition.fallback).map(({ path }) => path));
  // Most names have one body, and then the includes need not be read.
  if (bodies.size < 2 && !isStandard) return reachable.map(({ symbol }) => symbol);

  const included = reachable.filter(isIncluded);
  const macros = included.filter(({ definition }) => definition.isMacro);
  const prototypes = included.filter(({ definition }) => definition.fallback);
  const needsBody =
    prototypes.length > 0 && !included.some(({ definition }) => definition.hidden && !definition.fallback);
  const others = reachable.filter(
    (each) =>
      !included.includes(each) &&
      (included.length === 0 ? !isStandard : needsBody && isLinked(each.definition)),
  );
  const stems = new Set(others.length > 1 ? includedBy(user, reader).map(stemOf) : []);
  const declared = others.filter(({ path }) => stems.has(stemOf(path)));
  return [...new Set([...macros, ...included, ...declared, ...others])].map(({ symbol }) => symbol);
}
