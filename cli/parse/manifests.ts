import { basename } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import type { Manifest } from '../../worker/core/facts';
import { redact } from '../../worker/core/redact';
import type { ManifestFormat } from './language';

/** What lies at a path of keys. A manifest may hold anything, so each use checks what it gets. */
function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (outer, key) => (outer && typeof outer === 'object' ? Reflect.get(outer, key) : undefined),
    value,
  );
}

function entriesOf(value: unknown): [string, unknown][] {
  return value && typeof value === 'object' ? Object.entries(value) : [];
}

/** Every string in a value, at any depth. */
function stringsIn(value: unknown): string[] {
  return typeof value === 'string'
    ? [redact(value)]
    : entriesOf(value).flatMap(([, inner]) => stringsIn(inner));
}

function tableOf(value: unknown): [string, string[]][] {
  return entriesOf(value).map(([key, targets]) => [key, stringsIn(targets)]);
}

/** A file that is being edited may not parse, and then says nothing. */
function toml(source: string): unknown {
  try {
    return parseToml(source);
  } catch {
    return undefined;
  }
}

function importName(name: unknown): string | undefined {
  return stringsIn(name)[0]?.replaceAll('-', '_');
}

function tsconfig(source: string): Manifest {
  const config: unknown = parseJson(source);
  const { baseUrl, paths } = Object.fromEntries(entriesOf(at(config, 'compilerOptions')));
  // A config that only lists projects leaves the paths to them.
  const projects = paths
    ? []
    : stringsIn(at(config, 'references')).filter((path) => /^(\.\/)?[^/]+\.json$/.test(path));
  return {
    extends: [...projects, ...stringsIn(at(config, 'extends'))],
    roots: typeof baseUrl === 'string' ? stringsIn(baseUrl) : undefined,
    paths: paths ? tableOf(paths) : undefined,
  };
}

function packageJson(source: string): Manifest {
  const manifest: unknown = parseJson(source);
  const exported = at(manifest, 'exports');
  const subpaths = tableOf(exported).filter(([key]) => key.startsWith('.'));
  const entries = stringsIn([
    subpaths.length > 0 ? [] : exported,
    ...['source', 'main', 'module', 'types'].map((key) => at(manifest, key)),
  ]);
  return {
    name: stringsIn(at(manifest, 'name'))[0],
    paths: [...subpaths, ['.', entries], ...tableOf(at(manifest, 'imports'))],
  };
}

function cargo(source: string): Manifest {
  const manifest = toml(source);
  const targets = ['bin', 'test', 'example', 'bench'].flatMap((kind) => entriesOf(at(manifest, kind)));
  const dependencies = [
    at(manifest, 'dependencies'),
    at(manifest, 'dev-dependencies'),
    at(manifest, 'workspace', 'dependencies'),
  ];
  return {
    name: importName(at(manifest, 'lib', 'name') ?? at(manifest, 'package', 'name')),
    roots: stringsIn([
      at(manifest, 'lib', 'path') ?? 'src/lib.rs',
      ...targets.map(([, target]) => at(target, 'path')),
    ]),
    paths: dependencies.flatMap(entriesOf).flatMap(([alias, dependency]): [string, string[]][] => {
      const original = importName(at(dependency, 'package'));
      return original ? [[importName(alias) ?? alias, [original]]] : [];
    }),
  };
}

function pyproject(source: string): Manifest {
  const manifest = toml(source);
  const tool = at(manifest, 'tool');
  return {
    name: importName(at(manifest, 'project', 'name') ?? at(tool, 'poetry', 'name')),
    roots: stringsIn([
      at(tool, 'setuptools', 'package-dir', ''),
      at(tool, 'setuptools', 'packages', 'find', 'where'),
      entriesOf(at(tool, 'poetry', 'packages')).map(([, entry]) => at(entry, 'from')),
      at(tool, 'pytest', 'ini_options', 'pythonpath'),
      at(tool, 'maturin', 'python-source'),
    ]),
  };
}

/** The `alias` table of a config that is a script. Each target is the first string of its entry. */
function aliases(source: string): Manifest {
  const table = /\balias: ?\{([^{}]{0,5000})\}/.exec(source)?.[1] ?? '';
  const entries = table.matchAll(
    /(?:^|,)\s*["']?([$#~@][\w/-]{0,60}?)(?:\/\*)?["']?:[^:"'\n]{0,100}["']([\w./-]{1,200}?)(?:\/\*)?["']/gm,
  );
  return {
    paths: [...entries].flatMap(([, alias = '', target = '']): [string, string[]][] => [
      [alias, [target]],
      [`${alias}/*`, [`${target}/*`]],
    ]),
  };
}

/** The `<Using Include="…" />` items of a .NET project, which are global usings. */
function msbuild(source: string): Manifest {
  const items = source.replace(/<!--[\s\S]*?(?:-->|$)/g, '').match(/<Using\s[^<>]*>/g) ?? [];
  return {
    opens: items.flatMap((item) =>
      /\bAlias\s*=/.test(item) ? [] : (/\bInclude\s*=\s*["']([\w.]+)/.exec(item)?.[1] ?? []),
    ),
  };
}

const FORMATS: ManifestFormat[] = [
  { name: 'tsconfig', files: /^([jt]sconfig.*|.+\.tsconfig|base)\.json$/, read: tsconfig },
  { name: 'package', files: /^package\.json$/, read: packageJson },
  {
    name: 'gomod',
    files: /^go\.mod$/,
    read: (source) => ({ name: /^[ \t]*module[\s(]+"?([^\s"]+)/m.exec(source)?.[1] }),
  },
  { name: 'aliases', files: /^(svelte|nuxt|vite|astro)\.config\.m?[jt]s$/, read: aliases },
  { name: 'msbuild', files: /\.csproj$|^Directory\.Build\.(props|targets)$/, read: msbuild },
  { name: 'cargo', files: /^Cargo\.toml$/, read: cargo },
  { name: 'pyproject', files: /^pyproject\.toml$/, read: pyproject },
];

export function manifestFormatOf(path: string): ManifestFormat | undefined {
  const name = basename(path);
  return FORMATS.find(({ files }) => files.test(name));
}
