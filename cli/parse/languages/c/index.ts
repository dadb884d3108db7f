import type { Language } from '../../language';
import { declarationRules } from './declarations';
import { expressionRules } from './expressions';

// C++'s grammar extends C's, so one set of rules reads both.
const rules = { ...declarationRules, ...expressionRules };

/** What the grammars can't read, and nothing here needs. */
const NOISE = [
  // A macro before a type's name, as in `class SHOP_API Cart {`.
  /\b(class +|struct +)([A-Z][A-Z\d_]{2,})(?= +(?!final)[A-Za-z_]\w*(?: final)? *[:{\n])/g,
  /^([ \t]*)([A-Z\d_]*(?:API|EXPORT|EXTERN|INLINE))(?= +\w)/gm,
  // A thread-safety annotation, as in `int count GUARDED_BY(mutex);`.
  /(\s)([A-Z_]+_(?:BY|REQUIRED|EXCLUDED)\([^()\n]*\))/g,
  /^()(#ifdef __cplusplus\n(?:extern "C" \{|\}.*)\n#endif)/gm,
];

function prepare(source: string): string {
  const blank = (_: string, kept: string, noise: string): string => kept + noise.replace(/[^\n]/g, ' ');
  return NOISE.reduce((text, pattern) => text.replace(pattern, blank), source);
}

export const c: Language = {
  name: 'c',
  grammar: 'c',
  sharing: 'namespace',
  rules,
  prepare,
};

export const cpp: Language = {
  name: 'cpp',
  grammar: 'cpp',
  sharing: 'namespace',
  implicitThis: true,
  overloads: true,
  rules,
  prepare,
};
