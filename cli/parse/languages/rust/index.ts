import type { Language } from '../../language';
import { expressionRules } from './expressions';
import { itemRules } from './items';
import { moduleRules } from './modules';
import { patternRules } from './patterns';
import { typeRules } from './types';

export const rust: Language = {
  name: 'rust',
  grammar: 'rust',
  sharing: 'all',
  overloads: true,
  ambientNames: true,
  sharedNames: true,
  rules: { ...typeRules, ...itemRules, ...moduleRules, ...patternRules, ...expressionRules },
};
