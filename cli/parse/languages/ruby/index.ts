import type { Language } from '../../language';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';

export const ruby: Language = {
  name: 'ruby',
  grammar: 'ruby',
  sharing: 'namespace',
  rules: { ...declarationRules, ...expressionRules },
};
