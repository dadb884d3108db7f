import { readFileSync } from 'node:fs';
import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod';
import { SheafError, validate } from '../../worker/core/errors';
import { ProjectName } from '../../worker/core/names';
import { keyMeantBy } from '../home/setting-keys';
import { decodeText } from '../system/text';
import { DEFAULT_SETTINGS, type RepoSettings } from './settings';

const SettingsFile = z.object({
  project: ProjectName.optional(),
  exclude: z.array(z.string()).default(DEFAULT_SETTINGS.exclude),
  capture: z.boolean().default(DEFAULT_SETTINGS.capture),
  history: z.boolean().default(DEFAULT_SETTINGS.history),
});

/** A link reads the file again and again. */
const warned = new Set<string>();

/** A slip in a key that keeps something out stops the command, since going on would upload that very thing. */
function checkKeys(value: object, path: string): void {
  const known = Object.keys(SettingsFile.shape);
  for (const key of Object.keys(value)) {
    // An editor's `$schema`, or a comment such as `"//"`.
    if (known.includes(key) || /^(\$|\/\/)/.test(key)) continue;
    const meant = keyMeantBy(key);
    const problem = `${path} has the unknown key ${JSON.stringify(key.slice(0, 100))}`;
    if (meant) throw new SheafError('invalid', `${problem}. Write "${meant}", or remove it.`);
    if (warned.has(problem)) continue;
    warned.add(problem);
    console.error(`sheaf: ${problem}, which does nothing. The keys are ${known.join(', ')}.`);
  }
}

/** `bytes` is the file as a commit has it. */
export function readSettings(path: string, bytes: Buffer = readFileSync(path)): RepoSettings {
  const errors: ParseError[] = [];
  const text = decodeText(bytes) ?? '';
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new SheafError('invalid', `${path} is not valid JSON at line ${line}. Correct it and try again.`);
  }
  const settings = validate(SettingsFile, value ?? {}, path);
  checkKeys(value ?? {}, path);
  return settings;
}
