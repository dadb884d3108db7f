import type { DiffQuery, FileDiff, Hunk } from '../../../worker/core/diff';
import { git } from '../git';
import { requireHash, servesCommitted } from './committed';
import type { SourceContext } from './context';
import { hideKeyDigits, openServedFile } from './served-file';

const MOST_CHARACTERS = 4_000_000;
const MOST_IN_FILE = 200_000;
/** Keeps a command line within what Windows takes. */
const PATHS_AT_ONCE = 100;
const PATCH = [
  '-p',
  '-U3',
  '--no-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules',
  '--ignore-cr-at-eol',
];

function hunksOf(patch: string): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of hideKeyDigits(patch).split(/\r?\n/)) {
    const header = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (header) hunks.push({ oldStart: Number(header[1]), newStart: Number(header[2]), lines: [] });
    else if (/^[-+ ]/.test(line)) hunks.at(-1)?.lines.push(line);
  }
  return hunks;
}

/** Git's patch for each path that it finds changed. Its plumbing leaves the index alone. */
async function readPatches(
  root: string,
  { from, to, paths }: DiffQuery,
): Promise<Map<string, string> | undefined> {
  const command = to ? ['diff-tree', '-r', ...PATCH, from, to] : ['diff-index', ...PATCH, from];
  const output = await git(
    root,
    '--literal-pathspecs',
    '-c',
    'core.quotePath=false',
    ...command,
    '--',
    ...paths,
  );
  if (output === undefined) return undefined;
  const headers = new Map(
    paths.flatMap((path) => [
      [`a/${path} b/${path}`, path],
      [`${JSON.stringify(`a/${path}`)} ${JSON.stringify(`b/${path}`)}`, path],
    ]),
  );
  const patches = new Map<string, string>();
  for (const patch of `\n${output}`.split('\ndiff --git ')) {
    const path = headers.get(patch.slice(0, patch.indexOf('\n')));
    if (path) patches.set(path, patch);
  }
  return patches;
}

/** The patch of a file that git does not track yet. */
function readAsNew(path: string, context: SourceContext): string | undefined {
  try {
    return ['@@ -0,0 +1 @@', ...openServedFile(path, context).lines.map((line) => `+${line}`)].join('\n');
  } catch {
    // Binary, too large or secret: it is left out, and the review says so.
    return undefined;
  }
}

export async function readDiff(query: DiffQuery, context: SourceContext): Promise<FileDiff[]> {
  const { checkout } = context;
  const ends = { from: requireHash(query.from), to: query.to && requireHash(query.to) };
  const served = query.paths.filter(servesCommitted(checkout));
  const untracked = ends.to
    ? ''
    : await git(checkout.root, 'ls-files', '-z', '--others', '--exclude-standard');
  const isNew = new Set(untracked?.split('\0'));
  const diffs: FileDiff[] = [];
  let room = MOST_CHARACTERS;
  for (let start = 0; start < served.length && room > 0; start += PATHS_AT_ONCE) {
    const paths = served.slice(start, start + PATHS_AT_ONCE);
    const patches = await readPatches(checkout.root, { ...ends, paths });
    for (const path of patches ? paths : []) {
      const patch = isNew.has(path) ? readAsNew(path, context) : (patches?.get(path) ?? '');
      if (patch === undefined || patch.length > MOST_IN_FILE || /^Binary files /m.test(patch)) continue;
      room -= patch.length;
      diffs.push({ path, hunks: hunksOf(patch) });
    }
  }
  return diffs;
}
