import type { Language } from '../../language';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';
import { prepare } from './noise';

// C++'s grammar extends C's, so one set of rules reads both.
const rules = { ...declarationRules, ...expressionRules };

export const c: Language = {
  name: 'c',
  grammar: 'c',
  sharing: 'namespace',
  conditionals: true,
  rules,
  prepare,
};

export const cpp: Language = {
  name: 'cpp',
  grammar: 'cpp',
  sharing: 'namespace',
  implicitThis: true,
  overloads: true,
  conditionals: true,
  rules,
  prepare,
};
