const MARK = '[redacted]';

const SECRETS: [pattern: RegExp, replacement: string][] = [
  [/<private>[\s\S]*?(?:<\/private>|$)/gi, MARK],
  [/-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g, MARK],
  [/(:\/\/[^\s:/@]*:)[^\s/]{1,256}@/g, `$1${MARK}@`],
  [/\b(?:sk-|sheaf_|gh[pousr]_|github_pat_|xox[abprs]-|AIza)[\w-]{20,}|\bAKIA[A-Z0-9]{16}\b/g, MARK],
];

/** Takes out secrets, and the characters that Postgres cannot store. */
export function redact(text: string): string {
  const storable = text.toWellFormed().replaceAll('\0', '');
  return SECRETS.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), storable);
}
