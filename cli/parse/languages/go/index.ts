import type { Language } from '../../language';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';
import { statementRules } from './statements';

export const go: Language = {
  name: 'go',
  grammar: 'go',
  sharing: 'namespace',
  rules: { ...declarationRules, ...statementRules, ...expressionRules },
};
