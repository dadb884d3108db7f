import type { LinkMethod, LinkParams, LinkResult } from '../../worker/core/link';
import { readCompanions } from '../checkout/past/companions';
import type { SourceContext } from '../checkout/source/context';
import { readDiff } from '../checkout/source/diff';
import { excerpts, markShown } from '../checkout/source/excerpts';
import { openServedFile } from '../checkout/source/served-file';
import { searchText } from '../checkout/source/text-search';
import { findWords } from '../checkout/source/word-search';
import { isWithin, realPath } from '../system/paths';
import type { Follower } from './follower';
import type { Historian } from './historian';
import { findMentions } from './mentions';

/** What a handler can reach. */
export interface LinkContext extends SourceContext {
  follower: Follower;
  historian: Historian;
}

type Handlers = {
  [Method in LinkMethod]: (
    params: LinkParams<Method>,
    context: LinkContext,
  ) => LinkResult<Method> | Promise<LinkResult<Method>>;
};

function read({ path }: LinkParams<'read'>, context: LinkContext): string {
  return openServedFile(path, context).lines.join('\n');
}

async function barrier(
  { snapshot }: LinkParams<'barrier'>,
  { syncer, follower }: LinkContext,
): Promise<null> {
  // Another `sheaf sync` may have moved the snapshot to a state that the files have since left.
  if (snapshot !== syncer.state.snapshot) follower.doubt();
  await follower.catchUp();
  return null;
}

/** The CLI's answer to each of the Worker's questions. A thrown error's message reaches the asker. */
export const HANDLERS: Handlers = {
  mentions: ({ paths, terms }, context) => paths.map((path) => findMentions(path, terms, context)),
  barrier,
  // Windows would sign in to the machine that a path such as `\\host\share` names.
  holds: ({ folder }, { checkout }) =>
    /^(\/(?![\\/])|[a-z]:)/i.test(folder) && isWithin(realPath(folder), checkout.root),
  baseline: ({ base }, { syncer, follower }) => follower.inTurn(() => syncer.baseline(base)),
  range: (ends, { syncer, follower }) => follower.inTurn(() => syncer.range(ends)),
  diff: readDiff,
  companions: (params, { checkout }) => readCompanions(checkout.root, params),
  read,
  excerpts,
  markShown,
  searchText,
  findWords,
  storeSource: (_, { historian }) => {
    historian.doubt();
    return null;
  },
  // It brings in the parser, which most links never need.
  edit: async (params, context) => (await import('../checkout/source/edit')).applyEdits(params, context),
};
