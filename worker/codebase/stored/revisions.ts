import { SheafError } from '../../core/errors';
import type { SourceStore } from './store';

const REVISION = /^(.*?)((?:~\d*|\^1?)*)$/;

/** A branch's name, without what git puts before it. */
export function plainBranch(name: string, known: string[]): string {
  return known.includes(name) ? name : name.replace(/^(refs\/heads\/|(refs\/remotes\/)?origin\/)/, '');
}

/** The ends of `A..B` or `A...B`. Nothing for one revision. */
export function endsOfRange(base: string): [from: string, to: string] | undefined {
  const [, from, to] = /^(.*?)\.{2,3}(.*)$/.exec(base) ?? [];
  return from === undefined ? undefined : [from || 'HEAD', to || 'HEAD'];
}

function notStored(store: SourceStore, what: string): SheafError {
  const names = store.commits.branches().map(({ name }) => name);
  return new SheafError(
    'not_found',
    `${what} is not stored, so comparing with it needs a link. Run \`sheaf up\` in a checkout, or give a stored branch: ${names.join(', ')}.`,
  );
}

/** The stored commit that a branch, the start of a hash or HEAD stands for, with any `~N` or `^` after it. */
export function resolveRevision(store: SourceStore, revision: string, head: string): string {
  const [, name = '', steps = ''] = REVISION.exec(revision) ?? [];
  const branch = store.commitAt(plainBranch(name, store.branchNames()));
  const byHash = /^[0-9a-f]{4,}$/.test(name)
    ? store.commits.all().filter(({ hash }) => hash.startsWith(name))
    : [];
  const start = name === 'HEAD' ? head : (branch ?? (byHash.length === 1 ? byHash[0] : undefined))?.hash;
  const back = [...steps.matchAll(/[~^](\d*)/g)].reduce((sum, [, count]) => sum + Number(count || 1), 0);
  const hash = start && back > 0 ? store.commits.lineage(start).firstParents[back - 1] : start;
  if (hash && store.commits.get(hash)) return hash;
  throw notStored(store, `"${revision}"`);
}

/** Where two commits last met, as far back as their ancestors are known. */
export function findMeeting(store: SourceStore, from: string, to: string): string {
  const lineOf = (hash: string): string[] => [hash, ...store.commits.lineage(hash).ancestors];
  const reached = new Set(lineOf(from));
  // A shallow clone knows no ancestors, and a long history more than are kept.
  const isTrunk = store.commitAt(store.defaultBranch())?.hash === from;
  const fork = isTrunk ? store.commits.branches().find(({ hash }) => hash === to)?.fork : undefined;
  const met = lineOf(to).find((hash) => reached.has(hash)) ?? fork;
  if (met && store.commits.get(met)) return met;
  throw notStored(store, `The commit where ${from.slice(0, 7)} and ${to.slice(0, 7)} last met`);
}
