/** `\\?\C:\`, `\\?\UNC\` and a URL's `/c:/` are other ways to start a Windows path. */
function withSlashes(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\/UNC\//i, '//')
    .replace(/^(\/\/\?)?\/(?=[a-z]:(\/|$))/i, '');
}

/**
 * The rest of `path` after `folder`, with forward slashes, or nothing if it lies elsewhere. Windows paths match in
 * any case, since VS Code gives `c:\` for `C:\`. Links are for the CLI to follow: only it sees the disk.
 */
export function pathWithin(folder: string, path: string): string | undefined {
  const root = withSlashes(folder);
  const isWindows = /^([a-z]:|\/\/)/i.test(root);
  const spelt = (name = ''): string => (isWindows ? name.toLowerCase() : name);
  const outer = root.replace(/\/$/, '').split('/');
  const inner = withSlashes(path).split('/');
  const isInside = outer.every((name, index) => spelt(name) === spelt(inner[index]));
  return isInside ? inner.slice(outer.length).join('/') : undefined;
}

/** The innermost of `candidates` whose root holds the directory `cwd`. */
export function innermostAt<Candidate extends { root: string }>(
  candidates: Candidate[],
  cwd: string,
): Candidate | undefined {
  return candidates
    .filter(({ root }) => pathWithin(root, cwd) !== undefined)
    .sort((left, right) => right.root.length - left.root.length)[0];
}
