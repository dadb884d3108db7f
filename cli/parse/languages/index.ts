import { languageOfPath } from '../../../worker/core/file-languages';
import type { Language } from '../language';
import { c, cpp } from './c';
import { csharp } from './csharp';
import { go } from './go';
import { java } from './java';
import { kotlin } from './kotlin';
import { php } from './php';
import { python } from './python';
import { ruby } from './ruby';
import { rust } from './rust';
import { swift } from './swift';
import { javascript, tsx, typescript } from './typescript';

export const LANGUAGES: Language[] = [
  typescript,
  tsx,
  javascript,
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
];

export function languageOf(path: string): Language | undefined {
  const wanted = languageOfPath(path);
  return LANGUAGES.find(({ name }) => name === wanted);
}
