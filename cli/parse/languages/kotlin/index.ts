import type { Language } from '../../language';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';

const ONE_LINE_TYPE = /^.*\b(?:class|interface|object)\b[^"\n{]*\{.*\}[ \t]*$/gm;

export const kotlin: Language = {
  name: 'kotlin',
  grammar: 'kotlin',
  extensions: ['.kt', '.kts'],
  sharing: 'namespace',
  implicitThis: true,
  overloads: true,
  rules: { ...declarationRules, ...expressionRules },
  // The grammar wants a line break or a semicolon after a type's last member.
  prepare: (source) =>
    source.replace(ONE_LINE_TYPE, (line) =>
      /\b(fun|val|var)\b/.test(line) ? line.replace(/(?<![{;]) \}/g, ';}') : line,
    ),
};
