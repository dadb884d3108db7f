import { extname } from 'node:path';
import type { Language } from '../language';
import { python } from './python';
import { javascript, tsx, typescript } from './typescript';

export const LANGUAGES: Language[] = [typescript, tsx, javascript, python];

export function languageOf(path: string): Language | undefined {
  const extension = extname(path).toLowerCase();
  return LANGUAGES.find(({ extensions }) => extensions.includes(extension));
}
