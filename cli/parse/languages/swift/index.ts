import type { Language } from '../../language';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';

export const swift: Language = {
  name: 'swift',
  grammar: 'swift',
  sharing: 'namespace',
  implicitThis: true,
  overloads: true,
  rules: { ...declarationRules, ...expressionRules },
  // The grammar takes these only between statements. With them blanked, both branches are read.
  prepare: (source) =>
    source.replace(/^[ \t]*#(if|else|elseif|endif)\b.*/gm, (line) => ' '.repeat(line.length)),
};
