import { camelCase, pascalCase } from '../../core/casing';
import { folderOf, foldersAbove, joinPath, nearest } from '../../core/repo-paths';
import type { Reader } from '../reader';
import type { Supplier } from './rules';

// What Nuxt and SvelteKit write into generated files, which a fresh clone lacks.

const NUXT_CONFIGS = ['nuxt.config.ts', 'nuxt.config.js', 'nuxt.config.mjs'];
/** Where Nuxt's sources may be, under the folder of its config. */
const NUXT_SOURCES = ['app', '', 'src'];
const IMPORTED_IN_APP =
  /^(?:(?:app|src|layers\/[^/]+(?:\/app)?)\/)?(?:composables|utils|stores|shared\/(?:utils|types))\//;
const IMPORTED_IN_SERVER = /^(?:server\/utils|shared\/(?:utils|types))\//;
const AUTO_IMPORTED = /(?:^|\/)(?:composables|utils)\/([^/]+)\.[jt]s$/;
const IN_COMPONENTS =
  /(?:^|\/)components\/(?:(?:global|islands)\/)?(.+?)(?:\.(?:client|server|global))?\.vue$/;
const WORDS = /\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?[^\p{Lu}]+/gu;

function rootWith(files: string[], user: string, reader: Reader): string | undefined {
  return reader.remember(`root ${files[0]} ${folderOf(user)}`, (own) =>
    foldersAbove(user).find((folder) => files.some((file) => own.has(joinPath(folder, file)))),
  );
}

/** The configs of the importer's package that may define an alias for a specifier. */
export function bundlerConfigs(specifier: string, importer: string, reader: Reader): string[] {
  const root = /^[$#~@]/.test(specifier)
    ? rootWith(['package.json', ...NUXT_CONFIGS], importer, reader)
    : undefined;
  if (root === undefined) return [];
  return ['svelte', 'nuxt', 'vite', 'astro']
    .flatMap((tool) => ['ts', 'js', 'mjs', 'mts'].map((suffix) => joinPath(root, `${tool}.config.${suffix}`)))
    .filter((path) => reader.has(path));
}

/** The paths that a specifier may mean, if it starts with an alias of Nuxt's or SvelteKit's. */
export function aliasedPaths(specifier: string, importer: string, reader: Reader): string[] {
  const [, alias, rest = ''] = /^(\$lib|#shared|#server|[~@]{1,2})(\/.*)?$/.exec(specifier) ?? [];
  if (!alias) return [];
  const root = rootWith(
    alias === '$lib' ? ['svelte.config.js', 'package.json'] : NUXT_CONFIGS,
    importer,
    reader,
  );
  if (root === undefined) return [];
  const folders = {
    $lib: ['src/lib'],
    '#shared': ['shared'],
    '#server': ['server'],
    '~': NUXT_SOURCES,
    '@': NUXT_SOURCES,
  }[alias];
  return (folders ?? ['']).map((folder) => joinPath(root, folder, rest));
}

/** Where Nuxt finds a name that a file uses and does not import. */
export function autoImports(name: string, user: string, reader: Reader): Supplier[] {
  const root = rootWith(NUXT_CONFIGS, user, reader);
  if (root === undefined) return [];
  const prefix = root && `${root}/`;
  const folders = user.startsWith(`${prefix}server/`) ? IMPORTED_IN_SERVER : IMPORTED_IN_APP;
  const isScanned = (path: string): boolean =>
    path.startsWith(prefix) && folders.test(path.slice(prefix.length));
  const named = nearest(reader.defining(name, isScanned), user, (path) => path);
  const whole = reader.defining('default', (path) => isScanned(path) && implicitNamesOf(path).includes(name));
  return [
    ...named.map((path) => ({ path, name })),
    ...[...named.filter((path) => implicitNamesOf(path).includes(name)), ...whole].map((path) => ({
      path,
      name: 'default',
    })),
  ];
}

/** Nuxt puts a component's folders before its name, less what the name already starts with. */
function prefixedName(parts: string[]): string {
  const own = pascalCase(parts.at(-1) ?? '').replace(/^Index$/, '');
  const words = parts.slice(0, -1).flatMap((folder) => pascalCase(folder).match(WORDS) ?? []);
  const repeated = words.findIndex((_, at) => {
    const tail = words.slice(at).join('');
    return own.startsWith(tail) && !/^\p{Ll}/u.test(own.slice(tail.length));
  });
  return words.slice(0, repeated < 0 ? words.length : repeated).join('') + own;
}

/** The names under which a file's default export can be used with no import. */
export function implicitNamesOf(path: string): string[] {
  const script = AUTO_IMPORTED.exec(path)?.[1];
  if (script) return [camelCase(script)];
  const parts = IN_COMPONENTS.exec(path)?.[1]?.split('/');
  if (!parts) return [];
  const names = [prefixedName(parts), pascalCase(parts.findLast((part) => part !== 'index') ?? '')];
  return [...names, ...names.map((name) => `Lazy${name}`)];
}

/** The components of the user's package that a tag may mean, though the user does not import them. */
export function componentsNamed(tag: string, user: string, reader: Reader): Supplier[] {
  const root = rootWith(['package.json', ...NUXT_CONFIGS], user, reader);
  const isMeant = (path: string): boolean =>
    (!root || path.startsWith(`${root}/`)) && implicitNamesOf(path).includes(tag);
  const words = tag.match(WORDS) ?? [];
  const endings = words.map((_, at) => words.slice(at).join(''));
  const paths = endings.flatMap((ending) => reader.defining(ending, isMeant));
  const rank = (path: string): number => implicitNamesOf(path).indexOf(tag) % 2;
  const ranked = nearest(paths, user, (path) => path).toSorted((left, right) => rank(left) - rank(right));
  // A component may also use itself.
  return (ranked.length > 0 ? ranked : [user].filter((path) => path.endsWith(`/${tag}.vue`))).map((path) => ({
    path,
    name: 'default',
  }));
}

/** An Angular template's class is in the file beside it that has its name. */
export function classesOfTemplate(name: string, template: string): Supplier[] {
  const stem = template.replace(/(?:\.component)?\.html$/, '');
  return [`${stem}.component.ts`, `${stem}.ts`].map((path) => ({ path, name }));
}
