import { requireOneCheckout } from '../codebase/choice';
import { SheafError } from '../core/errors';
import type { EditedFile, LineEdit } from '../core/source';
import { cleanPath } from './paths';
import type { CodeView } from './view';

export function edit(view: CodeView, { edits }: { edits: LineEdit[] }): Promise<EditedFile[]> {
  requireOneCheckout(view);
  if (!view.link?.editable) {
    throw new SheafError('forbidden', 'Editing is off. Run `sheaf up --allow-edit` in the checkout.');
  }
  // A path that is only nearly right is never completed, as it is for reading.
  const pathOf = (path: string): string => (view.graph.snapshot.has(path) ? path : cleanPath(path));
  return view.link.call('edit', { edits: edits.map((change) => ({ ...change, path: pathOf(change.path) })) });
}
