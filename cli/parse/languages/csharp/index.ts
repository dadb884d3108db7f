import type { Language } from '../../language';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';

export const csharp: Language = {
  name: 'csharp',
  grammar: 'csharp',
  sharing: 'namespace',
  implicitThis: true,
  overloads: true,
  conditionals: true,
  rules: { ...declarationRules, ...expressionRules },
};
