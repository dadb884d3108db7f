import { readFileSync } from 'node:fs';
import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod';
import { SheafError, validate } from '../../worker/core/errors';
import { ProjectName } from '../../worker/core/names';
import { decodeText } from '../system/text';
import { DEFAULT_SETTINGS, type RepoSettings } from './settings';

const SettingsFile = z.object({
  project: ProjectName.optional(),
  exclude: z.array(z.string()).default(DEFAULT_SETTINGS.exclude),
  capture: z.boolean().default(DEFAULT_SETTINGS.capture),
});

export function readSettings(path: string): RepoSettings {
  const errors: ParseError[] = [];
  const text = decodeText(readFileSync(path)) ?? '';
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new SheafError('invalid', `${path} is not valid JSON at line ${line}. Correct it and try again.`);
  }
  return validate(SettingsFile, value ?? {}, path);
}
