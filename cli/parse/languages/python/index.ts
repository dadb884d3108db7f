import type { Language } from '../../language';
import { definitionRules } from './definitions';
import { expressionRules } from './expressions';
import { statementRules } from './statements';

export const python: Language = {
  name: 'python',
  grammar: 'python',
  sharing: 'all',
  rules: { ...definitionRules, ...statementRules, ...expressionRules },
};
