import { extname } from 'node:path';
import type { Language } from '../language';
import { go } from './go';
import { java } from './java';
import { python } from './python';
import { rust } from './rust';
import { javascript, tsx, typescript } from './typescript';

export const LANGUAGES: Language[] = [typescript, tsx, javascript, python, go, java, rust];

export function languageOf(path: string): Language | undefined {
  const extension = extname(path).toLowerCase();
  return LANGUAGES.find(({ extensions }) => extensions.includes(extension));
}
