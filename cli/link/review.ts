import { randomUUID } from 'node:crypto';
import type { ToolReply } from '../../worker/tools/tool';
import { checkoutId } from '../checkout/checkout';
import { deleteState } from '../checkout/state';
import { headersOf } from '../client/origin';
import { ProjectClient } from '../client/project';
import { whoAmI } from '../client/tokens';
import { findHolder } from '../home/lock';
import { usesRemote } from '../servers';
import { ensureServerApart } from '../servers/background';
import type { Workspace } from '../workspace';
import { linkLockOf } from '../workspace/linking';

/** Reviews over a link that this process holds for the one call. */
async function reviewBriefly({ checkout, project }: Workspace, args: object): Promise<ToolReply> {
  const [{ CheckoutLink }, { DEBOUNCE_MS, Syncer }] = await Promise.all([
    import('.'),
    import('../checkout/sync'),
  ]);
  const link = new CheckoutLink(checkout, new Syncer(checkout, project), {
    debounceMs: DEBOUNCE_MS,
    allowEdit: false,
    isRemote: true,
    isBrief: true,
    onSync: () => {},
    onError: (message) => console.error(`sheaf: ${message}`),
    onEnd: () => {},
  });
  await link.open();
  return project.call('review', args, headersOf({ checkout: checkout.id })).finally(() => link.close());
}

/** A token that only reads may upload nothing, so the local server does the work, and then forgets the checkout. */
async function reviewLocally(workspace: Workspace, args: object): Promise<ToolReply> {
  const { root, project: name } = workspace.checkout;
  const checkout = { ...workspace.checkout, id: checkoutId(`${name} review ${randomUUID()}`, root) };
  const project = new ProjectClient(await ensureServerApart(), name);
  try {
    return await reviewBriefly({ ...workspace, checkout, project }, args);
  } finally {
    deleteState(checkout.id);
    await project.removeCheckout(checkout.id);
  }
}

/**
 * Reviews a checkout that is to have no lasting link: that of a read-only token, or one in CI, where a link
 * would send the repo's history to memory, and so have a model downloaded. Nothing for any other.
 */
export async function reviewUnlinked(workspace: Workspace, args: object): Promise<ToolReply | undefined> {
  const { checkout, project } = workspace;
  if (!checkout.isRepo || 'branch' in args) return undefined;
  if (usesRemote(checkout) && (await whoAmI(project.server)).role === 'reader')
    return reviewLocally(workspace, args);
  if (!process.env.CI || (await findHolder(linkLockOf(checkout)))) return undefined;
  if (workspace.isVisiting && (await (await import('../workspace/kinship')).holdsOtherCode(workspace)))
    return undefined;
  return reviewBriefly(workspace, args);
}
