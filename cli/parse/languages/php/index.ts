import type { Language } from '../../language';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';

export const php: Language = {
  name: 'php',
  grammar: 'php',
  sharing: 'namespace',
  rules: { ...declarationRules, ...expressionRules },
};
