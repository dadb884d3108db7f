/** The innermost of `candidates` whose root holds the directory `cwd`, with either kind of slash. */
export function innermostAt<Candidate extends { root: string }>(
  candidates: Candidate[],
  cwd: string,
): Candidate | undefined {
  const asFolder = (path: string): string => path.replaceAll('\\', '/').replace(/\/?$/, '/');
  return candidates
    .filter(({ root }) => asFolder(cwd).startsWith(asFolder(root)))
    .sort((left, right) => right.root.length - left.root.length)[0];
}
