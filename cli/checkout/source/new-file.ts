import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { refusalOf } from '../../../worker/core/served-paths';
import { wouldList } from '../walk';
import type { SourceContext } from './context';
import type { ServedFile } from './served-file';

/** The innermost folder of `names` that exists, with a slash at its end. Throws if the way there is not plain. */
function findParent(path: string, names: string[], { checkout, syncer }: SourceContext): string {
  let parent = '';
  for (const name of names.slice(0, -1)) {
    const stats = lstatSync(join(checkout.root, parent, name), { throwIfNoEntry: false });
    if (!stats) break;
    if (!stats.isDirectory()) {
      const what = stats.isSymbolicLink() ? 'a symbolic link' : 'a file';
      throw new Error(`${path} is refused: ${parent}${name} is ${what}. Give a path through folders.`);
    }
    parent += `${name}/`;
    const isOwnCheckout =
      existsSync(join(checkout.root, parent, '.git')) &&
      ![...syncer.paths()].some((known) => known.startsWith(parent));
    if (isOwnCheckout)
      throw new Error(`${path} is refused: ${parent} is a checkout of its own. Edit it there.`);
  }
  return parent;
}

/** An empty file at `path`, if nothing is there yet. Refuses a place from which the link would not serve a file. */
export async function openNewFile(path: string, context: SourceContext): Promise<ServedFile | undefined> {
  if (context.syncer.has(path)) return undefined;
  const refusal = refusalOf(path);
  if (refusal) throw new Error(refusal);
  const names = path.split('/');
  // Windows drops a dot or a space at the end of a name, and reads a colon as a stream of another file.
  if (names.some((name) => /^$|[. ]$|[:\\\p{Cc}]/u.test(name))) {
    throw new Error(`${path} is refused: it is not a plain path of a file. Give one such as src/cart.ts.`);
  }
  const parent = findParent(path, names, context);
  const absolutePath = join(context.checkout.root, path);
  if (lstatSync(absolutePath, { throwIfNoEntry: false })) return undefined;
  if (!(await wouldList(context.checkout, parent, path))) {
    throw new Error(
      `${path} is refused: git ignores it, or it is kept out of Sheaf. Create it with another tool.`,
    );
  }
  return { absolutePath, bytes: Buffer.alloc(0), lines: [] };
}
