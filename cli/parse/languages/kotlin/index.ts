import type { Language } from '../../language';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';

const CLOSED_LINE = /^.*\}[ \t]*$/gm;
const TYPE_HEAD = /\b(?:class|interface|object)\b[^"{]{0,400}\{/;

export const kotlin: Language = {
  name: 'kotlin',
  grammar: 'kotlin',
  sharing: 'namespace',
  implicitThis: true,
  overloads: true,
  rules: { ...declarationRules, ...expressionRules },
  // The grammar wants a line break or a semicolon after a type's last member.
  prepare: (source) =>
    source.replace(CLOSED_LINE, (line) =>
      TYPE_HEAD.test(line) && /\b(fun|val|var)\b/.test(line) ? line.replace(/(?<![{;]) \}/g, ';}') : line,
    ),
};
