import { SheafError } from '../core/errors';
import type { EditedFile, LineEdit } from '../core/source';
import type { SourceReader } from '../queries/source-reader';
import type { Link } from './links';

/** Reads source from the working tree at the other end of a link. */
export function linkReader(link: Link): SourceReader {
  return {
    read: (params) => link.call('read', params),
    excerpts: (params) => link.call('excerpts', params),
    mentions: (params) => link.call('mentions', params),
    searchText: (params) => link.call('searchText', params),
    findWords: (params) => link.call('findWords', params),
    markShown: (params) => link.call('markShown', params),
    diff: (params) => link.call('diff', params),
    companions: (params) => link.call('companions', params),
  };
}

/** Writes to the working tree at the other end of a link. Refuses unless that link allows edits. */
export function editOverLink(link: Link | undefined, edits: LineEdit[]): Promise<EditedFile[]> {
  if (!link?.editable) {
    throw new SheafError('forbidden', 'Editing is off. Run `sheaf up --allow-edit` in the checkout.');
  }
  return link.call('edit', { edits });
}
