import type { Facts } from './facts';
import { isProgramLanguage, languageOfPath } from './file-languages';

/** What a file is for. Answers put `source` first. */
export type FileRole = 'source' | 'test' | 'example' | 'docs' | 'data' | 'generated' | 'vendored' | 'binary';

/** Code whose suffix `languageOfPath` does not know. */
const OTHER_CODE =
  /\.(fs|m|mm|erl|hs|ml|clj|zig|pl|r|jl|vue|svelte|astro|erb|jinja2?|j2|component\.html|sql)$/i;

/** The first that matches decides. */
const ROLES: [FileRole, RegExp][] = [
  ['vendored', /(^|\/)(vendor|_vendor|vendored|third[_-]?party|node_modules|Pods|\.yarn)\//i],
  // Deeper in a tree, `deps` is as often a project's own code about dependencies.
  ['vendored', /^deps\//],
  ['generated', /(^|\/)(dist|generated|__generated__)\/|[.-]min\.(js|css)$|\.(map|snap|lock|lockb)$/],
  ['generated', /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$|\.pb\.(go|cc|h)$|_pb2(_grpc)?\.pyi?$/],
  ['generated', /[._](generated|gen|g|designer)\.(go|ts|js|cs|dart|rs|swift)$/i],
  [
    'test',
    /(^|\/)(tests?|specs?|__tests__|__mocks__|testdata|e2e|[\w.]+[._-]tests?|(android|common|jvm)Test)\//i,
  ],
  [
    'test',
    /(^|\/)([A-Z]\w*Tests\/|test_[^/]*\.\w+$|conftest\.py$|tests?\.\w+$)|[._-](tests?|spec|unittest)\.\w+$/,
  ],
  ['test', /[a-z0-9](Tests?|Spec|IT)\.(java|kt|scala|cs|swift|php)$/],
  ['docs', /\.(mdx?|markdown|rst|adoc|txt)$|(^|\/)(README|LICEN[CS]E|COPYING|CHANGELOG|NOTICE)$/i],
  // Only near the root: deeper down, `example` is as likely part of a package's name.
  [
    'example',
    /^([^/]+\/){0,2}(examples|samples|demos|benchmarks|benches)\/|^(example|sample|demo|bench|docs?([_-]\w+)?)\//i,
  ],
  ['source', /(^|\/)(templates|src\/app)\/.*\.html$/],
];

/** By its path, and by its content where the facts are at hand. */
export function roleOf(path: string, facts?: Pick<Facts, 'nature' | 'language'>): FileRole {
  if (facts?.nature === 'binary') return 'binary';
  const role =
    ROLES.find(([, pattern]) => pattern.test(path))?.[0] ?? (isCode(path, facts) ? 'source' : 'data');
  return facts?.nature && role !== 'vendored' ? 'generated' : role;
}

/** Whether a path is a program's text, in a language that Sheaf parses or not. Facts know a script by its first line. */
export function isCode(path: string, facts?: Pick<Facts, 'language'>): boolean {
  return languageOfPath(path) !== undefined || OTHER_CODE.test(path) || isProgramLanguage(facts?.language);
}
