import { python } from './python';
import type { ImportRules } from './rules';
import { typescript } from './typescript';

export const IMPORT_RULES: Record<string, ImportRules> = {
  typescript,
  tsx: typescript,
  javascript: typescript,
  python,
};
