import type { Language } from '../../language';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';

const CLOSED_LINE = /^.*\}[ \t]*$/gm;
const TYPE_HEAD = /\b(?:class|interface|object)\b[^"{]{0,400}\{/;

/** A line that holds only the start of a primary constructor, after the name of its class. */
const DETACHED_CONSTRUCTOR =
  /(\bclass +\w+(?:<[^\n{]{0,200}>)?)([^\S\n]*\n\s*(?:@\w+(?:\([^()\n]*\))?\s+)*(?:(?:public|private|internal|protected|actual)\s+)*constructor\b)/g;

/** The grammar wants a line break or a semicolon after a type's last member, and none before its constructor. */
function prepare(source: string): string {
  return source
    .replace(DETACHED_CONSTRUCTOR, (_, head: string, rest: string) => head + rest.replace(/\s/g, ' '))
    .replace(CLOSED_LINE, (line) =>
      TYPE_HEAD.test(line) && /\b(fun|val|var)\b/.test(line) ? line.replace(/(?<![{;]) \}/g, ';}') : line,
    );
}

export const kotlin: Language = {
  name: 'kotlin',
  grammar: 'kotlin',
  sharing: 'namespace',
  implicitThis: true,
  overloads: true,
  rules: { ...declarationRules, ...expressionRules },
  localsFirst: true,
  prepare,
};
