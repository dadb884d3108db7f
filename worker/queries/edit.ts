import type { EditedFile, LineEdit } from '../core/source';
import { cleanPath } from './paths';
import type { CodeView } from './view';

export function edit(view: CodeView, { edits }: { edits: LineEdit[] }): Promise<EditedFile[]> {
  // Reading accepts the end of a path. Editing takes only the whole path, so it can't hit the wrong file.
  const pathOf = (path: string): string => (view.graph.snapshot.has(path) ? path : cleanPath(path));
  return view.edit(edits.map((change) => ({ ...change, path: pathOf(change.path) })));
}
