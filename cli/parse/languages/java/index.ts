import type { Language } from '../../language';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';

export const java: Language = {
  name: 'java',
  grammar: 'java',
  sharing: 'namespace',
  implicitThis: true,
  overloads: true,
  rules: { ...declarationRules, ...expressionRules },
};
