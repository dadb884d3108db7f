import { type Dirent, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { SheafError } from '../../worker/core/errors';
import { isSecretFile } from '../../worker/core/served-paths';
import { readOffFolders } from '../home/off';
import { SETTINGS_FILE } from '../home/places';
import { isWithin } from '../system/paths';
import { decodeText } from '../system/text';
import type { Checkout } from './checkout';
import { git } from './git';
import { type Skipped, statEntry } from './scan';

/** Left out whether or not a rule ignores them, but for the files in them that git tracks. */
const NEVER_WALKED = new Set(['node_modules', '__pycache__', '.venv']);

/** The files that Sheaf may see in a checkout, from its root and with forward slashes. Some may be gone by now. */
interface Listing {
  files: Set<string>;
  left: Skipped[];
}

interface Visitor {
  /** Called before the folder is read. Its path ends in a slash, and the root's is empty. */
  folder?(path: string): void;
  file?(path: string): void;
}

type Rules = [folder: string, rules: Ignore][];

function readEntries(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // git too passes over a folder that is gone or closed to it.
    return [];
  }
}

function readIgnoreRules(file: string): Ignore {
  const rules = ignore({ ignorecase: false, allowRelativePaths: true });
  try {
    return rules.add(decodeText(readFileSync(file)) ?? '');
  } catch {
    return rules;
  }
}

function isIgnored(path: string, innermostFirst: Rules): boolean {
  for (const [folder, rules] of innermostFirst) {
    const { ignored, unignored } = rules.test(path.slice(folder.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Walks a checkout by its `.gitignore` files. Symbolic links are not followed. */
export function walkFolder({ root }: Checkout, visitor: Visitor): void {
  const visit = (folder: string, outerRules: Rules): void => {
    visitor.folder?.(folder);
    const entries = readEntries(join(root, folder));
    const rules = [...outerRules];
    if (entries.some((entry) => entry.name === '.gitignore' && entry.isFile())) {
      rules.unshift([folder, readIgnoreRules(join(root, folder, '.gitignore'))]);
    }
    for (const entry of entries) {
      const path = folder + entry.name;
      if (entry.name === '.git' || NEVER_WALKED.has(entry.name)) continue;
      if (entry.isDirectory() && !isIgnored(`${path}/`, rules)) visit(`${path}/`, rules);
      else if (visitor.file && entry.isFile() && !isIgnored(path, rules)) visitor.file(path);
    }
  };
  visit('', []);
}

/** Adds the files of the repo at `prefix`, and those of its submodules. */
async function listRepo(root: string, prefix: string, listing: Listing): Promise<void> {
  const folder = join(root, prefix);
  const unwalked = Array.from(NEVER_WALKED, (name) => `--exclude=${name}/`);
  const listed = await git(
    folder,
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    ...unwalked,
  );
  if (listed === undefined) {
    if (prefix) return void listing.left.push({ path: prefix, reason: "git can't list this submodule" });
    throw new SheafError(
      'unavailable',
      `git can't list the files of ${root}. Run \`git status\` there to see why.`,
    );
  }
  for (const path of listed.split('\0')) {
    if (path.endsWith('/')) listing.left.push({ path: prefix + path, reason: 'a checkout of its own' });
    else if (path) listing.files.add(prefix + path);
  }
  if (!existsSync(join(folder, '.gitmodules'))) return;
  const staged = (await git(folder, 'ls-files', '-z', '--stage')) ?? '';
  for (const [, path = ''] of staged.matchAll(/(?:^|\0)160000 \w+ \d\t([^\0]+)/g)) {
    const isCheckedOut =
      statEntry(join(folder, path))?.isDirectory() && existsSync(join(folder, path, '.git'));
    if (isCheckedOut) await listRepo(root, `${prefix}${path}/`, listing);
  }
}

export async function listFiles(checkout: Checkout): Promise<Listing> {
  const listing: Listing = { files: new Set(), left: [] };
  if (checkout.isRepo) await listRepo(checkout.root, '', listing);
  else walkFolder(checkout, { file: (path) => listing.files.add(path) });
  const isAdmitted = admits(checkout);
  for (const path of listing.files) if (!isAdmitted(path)) listing.files.delete(path);
  return { files: listing.files, left: listing.left.filter(({ path }) => isAdmitted(path)) };
}

function wouldWalk(root: string, path: string): boolean {
  const rules: Rules = [];
  let folder = '';
  for (const name of path.split(/(?<=\/)/)) {
    rules.unshift([folder, readIgnoreRules(join(root, folder, '.gitignore'))]);
    folder += name;
    if (NEVER_WALKED.has(name.replace('/', '')) || isIgnored(folder, rules)) return false;
  }
  return true;
}

/** Whether a new file at `path` would be listed. Git is asked in `parent`, a folder above it, which may be in a submodule. */
export async function wouldList(checkout: Checkout, parent: string, path: string): Promise<boolean> {
  if (!admits(checkout)(path)) return false;
  if (!checkout.isRepo) return wouldWalk(checkout.root, path);
  return !(await git(
    join(checkout.root, parent),
    'check-ignore',
    '--no-index',
    `./${path.slice(parent.length)}`,
  ));
}

/** How the paths start that are in a checkout's folders that are off. */
export function readOffPrefixes(root: string): string[] {
  return readOffFolders()
    .filter((folder) => isWithin(folder, root))
    .map((folder) => `${relative(root, folder).replaceAll(sep, '/')}/`);
}

/** The test of whether a path is not a secret, not excluded, and not in a folder that is off. */
export function admits({ root, settings: { exclude } }: Checkout): (path: string) => boolean {
  const excluded = exclude.length > 0 ? ignore({ allowRelativePaths: true }).add(exclude) : undefined;
  const off = readOffPrefixes(root);
  return (path) =>
    !isSecretFile(path) && !excluded?.ignores(path) && !off.some((folder) => path.startsWith(folder));
}

/** Whether a write to `path` can change which other files are listed. */
export function decidesListing(path: string): boolean {
  return path === SETTINGS_FILE || /(^|\/)\.git(ignore|modules)?$/.test(path);
}
