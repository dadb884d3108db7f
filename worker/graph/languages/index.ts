import { c, cpp } from './c';
import { classesOfTemplate } from './components';
import { csharp } from './csharp';
import { go } from './go';
import { java } from './java';
import { kotlin } from './kotlin';
import { php } from './php';
import { jinja, python } from './python';
import { ruby } from './ruby';
import type { LanguageRules } from './rules';
import { rust } from './rust';
import { swift } from './swift';
import { typescript } from './typescript';

/** By the name of the language in its facts. */
export const LANGUAGE_RULES: Record<string, LanguageRules> = {
  typescript,
  tsx: typescript,
  javascript: typescript,
  vue: typescript,
  svelte: typescript,
  astro: typescript,
  angular: { ...typescript, suppliers: classesOfTemplate },
  erb: ruby,
  jinja,
  python,
  go,
  java,
  rust,
  c,
  cpp,
  csharp,
  kotlin,
  swift,
  php,
  ruby,
};
