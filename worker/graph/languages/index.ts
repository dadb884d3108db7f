import { go } from './go';
import { java } from './java';
import { python } from './python';
import type { LanguageRules } from './rules';
import { rust } from './rust';
import { typescript } from './typescript';

/** By the name of the language in its facts. */
export const LANGUAGE_RULES: Record<string, LanguageRules> = {
  typescript,
  tsx: typescript,
  javascript: typescript,
  python,
  go,
  java,
  rust,
};
