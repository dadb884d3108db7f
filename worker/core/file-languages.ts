/** How the files of a language are told. Each list has spaces between its items. */
interface Signs {
  suffixes: string;
  /** Whole names. They may go on after a dot, as `Gemfile.next` does. */
  names?: string;
  /** What a first line may call it: a program after `#!`, without its version, or an editor's mode. */
  aliases?: string;
}

/** By the name of the language in its facts. */
const LANGUAGES: Record<string, Signs> = {
  typescript: { suffixes: 'ts mts cts', aliases: 'ts-node ts-node-esm tsx deno bun' },
  tsx: { suffixes: 'tsx' },
  javascript: {
    suffixes: 'js jsx mjs cjs es6 jsm',
    names: 'Jakefile',
    aliases: 'node nodejs js zx qjs gjs',
  },
  python: {
    suffixes: 'py pyi pyw wsgi gyp gypi',
    names: 'SConstruct SConscript wscript',
    aliases: 'pypy uv pipx',
  },
  go: { suffixes: 'go' },
  java: { suffixes: 'java', aliases: 'jbang' },
  rust: { suffixes: 'rs', aliases: 'rust-script cargo' },
  c: { suffixes: 'c', aliases: 'tcc' },
  // A `.h` file may be either, and the larger grammar reads both.
  cpp: {
    suffixes: 'cc cpp cxx c++ h hh hpp hxx h++ inl ipp tpp tcc txx ixx cppm cu cuh hip ino',
    aliases: 'c++',
  },
  csharp: { suffixes: 'cs csx cake', aliases: 'dotnet-script dotnet' },
  kotlin: { suffixes: 'kt kts', aliases: 'kscript' },
  swift: { suffixes: 'swift' },
  php: { suffixes: 'php php3 php4 php5 php7 php8 phtml ctp' },
  ruby: {
    suffixes: 'rb rbw rake ru gemspec podspec jbuilder builder rabl thor',
    names:
      'Rakefile rakefile Gemfile Guardfile Capfile Vagrantfile Podfile Fastfile Appfile Brewfile Dangerfile Thorfile Berksfile Appraisals .irbrc .pryrc .simplecov',
    aliases: 'jruby truffleruby',
  },
  scala: { suffixes: 'scala sc sbt', aliases: 'scala-cli amm' },
  dart: { suffixes: 'dart' },
  elixir: { suffixes: 'ex exs' },
  lua: { suffixes: 'lua rockspec', aliases: 'luajit resty' },
  bash: {
    suffixes: 'sh bash zsh ksh bats',
    names: '.bashrc .bash_profile .bash_aliases .profile .zshrc .zprofile .zshenv PKGBUILD APKBUILD',
    aliases: 'sh zsh ksh dash ash bats shell-script',
  },
};

function lastPartOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function tableOf(list: (signs: Signs, language: string) => string | undefined): Map<string, string> {
  return new Map(
    Object.entries(LANGUAGES).flatMap(
      ([language, signs]) =>
        list(signs, language)
          ?.split(' ')
          .map((sign): [string, string] => [sign, language]) ?? [],
    ),
  );
}

const BY_SUFFIX = tableOf(({ suffixes }) => suffixes);
const BY_NAME = tableOf(({ names }) => names);
const BY_ALIAS = new Map([...tableOf((_, language) => language), ...tableOf(({ aliases }) => aliases)]);

/** What may follow a known name and make it another kind of file. */
const OTHER_FORMAT = /\.(lock|md|txt|json|ya?ml|toml|erb|tt|j2)$/;
const LONGEST_FIRST_LINE = 200;
const EDITOR_MODE = /-\*-\s*(?:.*\bmode:\s*)?([\w+-]+)\s*(?:;.*)?-\*-|\bvim?:.*\b(?:ft|filetype)=([\w+-]+)/i;

/** Whether facts of this language are a program's, and not those of data or prose. */
export function isProgramLanguage(language: string | undefined): boolean {
  return Object.hasOwn(LANGUAGES, language ?? '');
}

/** The language that a file's name or suffix gives, of those that Sheaf parses. */
export function languageOfPath(path: string): string | undefined {
  const name = lastPartOf(path);
  const dot = name.lastIndexOf('.');
  const bySuffix = dot > 0 ? BY_SUFFIX.get(name.slice(dot + 1).toLowerCase()) : undefined;
  return bySuffix ?? (OTHER_FORMAT.test(name) ? undefined : BY_NAME.get(name.replace(/(?<=.)\..*/, '')));
}

/** The language that a text's first line names: after `#!`, as `<?php`, or as an editor's mode. */
export function languageOfFirstLine(source: string): string | undefined {
  const [line = ''] = source.slice(0, LONGEST_FIRST_LINE).split(/\r?\n/, 1);
  if (/^<\?php\b/i.test(line)) return 'php';
  // The program may stand after `env`, its flags, or a runner such as `npx`.
  const programs = line.startsWith('#!') ? line.slice(2).trim().split(/\s+/).map(lastPartOf) : [];
  const modes = EDITOR_MODE.exec(line)?.slice(1) ?? [];
  return [...programs, ...modes]
    .map((word) => word && BY_ALIAS.get(word.toLowerCase().replace(/[\d.]+$/, '')))
    .find(Boolean);
}
