import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { MAIN_SCRIPT } from './package-files';
import { realPath } from './paths';

const IS_WINDOWS = process.platform === 'win32';

/** npm and version managers put these on PATH for one command or one shell only. */
const FLEETING = /node_modules[\\/]\.bin|fnm_multishells/;

/** Where a person's shell would find `program`. */
export function findOnPath(program: string): string | undefined {
  const endings = IS_WINDOWS ? ['.exe', '.cmd'] : [''];
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !FLEETING.test(folder))
    .flatMap((folder) => endings.map((ending) => join(folder, program + ending)))
    .find((path) => existsSync(path));
}

/** Whether typing `sheaf` runs this copy. On Windows npm puts a script beside its packages, not a link. */
export function isOnPath(): boolean {
  const found = findOnPath('sheaf');
  if (!found) return false;
  const script = IS_WINDOWS ? join(dirname(found), 'node_modules/sheaf/dist/cli/main.js') : found;
  return realPath(script) === realPath(MAIN_SCRIPT);
}

/**
 * What runs this Sheaf with any PATH, since desktop applications lack the shell's. A link such as
 * /opt/homebrew/bin/node is preferred to its target, which goes away when Node is upgraded.
 */
export function launcher(): string[] {
  const node = findOnPath('node');
  return [node && realPath(node) === realPath(process.execPath) ? node : process.execPath, MAIN_SCRIPT];
}

/** A line for the shell. On Windows that may be cmd, PowerShell or Git Bash, which all take this form. */
export function shellLine(words: string[], isWindows = IS_WINDOWS): string {
  const quote = (word: string): string => {
    const plain = isWindows ? word.replaceAll('\\', '/') : word;
    if (/^[\w./:@=+-]+$/.test(plain)) return plain;
    return isWindows ? `"${plain}"` : `'${plain.replaceAll("'", `'\\''`)}'`;
  };
  // PowerShell takes a quoted first word for a string, so there Node goes by its name.
  const [program = '', ...rest] = words;
  const first = isWindows && /node\.exe$/i.test(program) ? 'node' : program;
  return [first, ...rest].map(quote).join(' ');
}

/** The words of a line that `shellLine` made. */
export function wordsOf(line: string): string[] {
  const words = line.match(/(?:'[^']*'|"[^"]*"|\\'|[^\s'"])+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\(')/g, '$1$2$3'));
}

/** What this person types to run Sheaf. After `npm start` alone, that is not `sheaf`. */
export function typedName(): string {
  return isOnPath() ? 'sheaf' : shellLine(['node', MAIN_SCRIPT]);
}
