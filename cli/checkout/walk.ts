import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { SheafError } from '../../worker/core/errors';
import { decodeText } from '../parse/decode';
import type { Checkout } from './checkout';
import { git } from './git';

const NEVER_WALKED = new Set(['.git', 'node_modules', '__pycache__', '.venv']);
const SECRET_FILE =
  /(^|\/)(\.env(\.(?!example|sample|template)[^/]*)?|\.npmrc|\.netrc|id_(rsa|dsa|ecdsa|ed25519)|[^/]*\.(pem|key|p12|pfx))$/i;

/** Paths are relative to the root, with forward slashes. A folder's ends in one, and the root's is empty. */
export interface Tree {
  files: string[];
  folders: string[];
}

/** Walks a folder as git would if it were a repo. Symbolic links are not followed. */
export function walkFolder(root: string): Tree {
  const tree: Tree = { files: [], folders: [] };
  const visit = (folder: string, outerRules: [folder: string, rules: Ignore][]): void => {
    tree.folders.push(folder);
    const ignoreFile = join(root, folder, '.gitignore');
    const rules = [...outerRules];
    if (existsSync(ignoreFile))
      rules.unshift([folder, ignore({ ignorecase: false }).add(decodeText(readFileSync(ignoreFile)) ?? '')]);
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = folder + entry.name + (entry.isDirectory() ? '/' : '');
      const verdict = rules
        .map(([base, rule]) => rule.test(path.slice(base.length)))
        .find((test) => test.ignored || test.unignored);
      if (NEVER_WALKED.has(entry.name) || verdict?.ignored) continue;
      if (entry.isDirectory()) visit(path, rules);
      else if (entry.isFile()) tree.files.push(path);
    }
  };
  visit('', []);
  return tree;
}

/** The files that Sheaf may see in a checkout. Some may be gone by now. */
export async function listFiles({ root, isRepo, settings }: Checkout): Promise<string[]> {
  const listed = isRepo
    ? (await git(root, 'ls-files', '-z', '--cached', '--others', '--exclude-standard'))?.split('\0')
    : walkFolder(root).files;
  if (!listed)
    throw new SheafError(
      'unavailable',
      `git can't list the files of ${root}. Run \`git status\` there to see why.`,
    );
  return [...new Set(listed)].filter(admits(settings));
}

/** The test of whether a path is neither a secret nor excluded. */
export function admits({ exclude }: Checkout['settings']): (path: string) => boolean {
  const excluded = ignore().add(exclude);
  return (path) => path !== '' && !SECRET_FILE.test(path) && !excluded.ignores(path);
}
