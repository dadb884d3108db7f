import type { Facts } from '../../worker/core/facts';
import { isCode } from '../../worker/core/file-roles';
import { redact } from '../../worker/core/redact';
import { termsOfWord, WORD } from '../../worker/core/word-terms';
import { type Span, withoutLiterals } from './literals';

// Terms leave the machine, so they come from identifiers and comments and never from a literal.
// A grammar finds those where there is one, and these patterns the rest.
// Each pattern matches a comment, which it captures, or a string. So that no text is searched twice for
// an end that it lacks, an escaped quote opens nothing, and an unclosed comment takes the rest of the file.
const QUOTED = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''|(?<!\\)"(?:[^"\\\n]|\\[\s\S])*"|(?<![&<\\])'(?:[^'\\\n]|\\.)*'`;
/** For languages whose every string may run over lines, and whose literals no grammar has taken out. */
const LONG_QUOTED = QUOTED.replaceAll(String.raw`\\\n]`, String.raw`\\]`);
const SLASH_SYNTAX = new RegExp(String.raw`(//.*|/\*[\s\S]*?\*/)|/\*[\s\S]*|\x60[^\x60]*\x60|${QUOTED}`, 'g');
const HASH_SYNTAX = new RegExp(String.raw`(#.*|"""(?<=^[ \t]*""")[\s\S]*?""")|${QUOTED}`, 'gm');
const PROSE = /(?<=[^=]>|\}\})[^<>{}=;]*(?=[<{])/g;
const DASH_SYNTAX = new RegExp(
  String.raw`(--.*)|\[=*\[[\s\S]*?(?:\]=*\]|$)|\$\$[\s\S]*?(?:\$\$|$)|${LONG_QUOTED}`,
  'g',
);
/** A shell needs no quotes around a value or a here-document. */
const SHELL_SYNTAX = new RegExp(
  String.raw`${HASH_SYNTAX.source}|${LONG_QUOTED}|=[^\s"'$(]+|<<-?\s?["'\\]?([A-Za-z_]\w*)\b[\s\S]*?(?:^\t*\2$|$(?![\s\S]))`,
  'gm',
);
const SIGIL_SYNTAX = new RegExp(`${HASH_SYNTAX.source}|${LONG_QUOTED}|~[a-zA-Z]+[({[<|/].*`, 'gm');

/** Each is tested on a file's language, a space and its path. */
const SYNTAXES: [files: RegExp, syntax: RegExp][] = [
  [/^bash /, SHELL_SYNTAX],
  [/\.pl$/i, SHELL_SYNTAX],
  [/^elixir |\.(r|jl)$/i, SIGIL_SYNTAX],
  [/^(lua|sql) /, DASH_SYNTAX],
  [/^(python|ruby|rails-schema) |\.pyi?$/i, HASH_SYNTAX],
];

function searchableText(path: string, source: string, facts: Facts): string {
  const kind = facts.definitions[0]?.kind;
  // The prose of markup is a literal too.
  if (kind === 'template')
    return [
      ...facts.definitions.map(({ name }) => name),
      ...[...facts.calls, ...facts.references].map(([, name]) => name),
    ].join(' ');
  if (kind === 'component') return redact(source.replace(PROSE, ' ').replace(SLASH_SYNTAX, '$1 '));
  if (facts.nature || !isCode(path, facts)) return facts.definitions.map(({ name }) => name).join(' ');
  const syntax = SYNTAXES.find(([files]) => files.test(`${facts.language} ${path}`))?.[1] ?? SLASH_SYNTAX;
  return redact(source.replace(syntax, '$1 '));
}

/** A file's search terms as `term=count`, with spaces between. Files that are not code give only their outline. */
export function searchTermsOf(path: string, source: string, facts: Facts, literals: Span[] = []): string {
  const words = new Map<string, number>();
  for (const word of searchableText(path, withoutLiterals(source, literals), facts).match(WORD) ?? [])
    words.set(word, (words.get(word) ?? 0) + 1);
  const counts = new Map<string, number>();
  words.forEach((count, word) => {
    for (const term of termsOfWord(word)) counts.set(term, (counts.get(term) ?? 0) + count);
  });
  return Array.from(counts, ([term, count]) => `${term}=${count}`).join(' ');
}
