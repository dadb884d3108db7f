import type { Context } from 'hono';
import { may } from '../../access/permissions';
import { openRevocable } from '../../access/tokens';
import { codebaseOf } from '../../codebase/ask';
import type { Codebase } from '../../codebase/codebase';
import { codebaseObject } from '../../codebase/object';
import { SheafError, validate } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { CheckoutId, Difference, FactsKeys, SnapshotChange } from '../../core/sync';
import { bodyText } from '../../platform/body';
import { projectObject } from '../../project/object';
import { spaceObject } from '../../space/object';
import { type App, placeRequest } from '../request';
import { defineRoute, type Route } from './route';

export async function findCodebase(context: Context<App>): Promise<DurableObjectStub<Codebase>> {
  const { env, space, project } = await placeRequest(context);
  return codebaseObject(env, space, project);
}

function checkoutOf(context: Context<App>): string {
  return validate(CheckoutId, context.req.param('checkout'), 'checkout id');
}

export const syncRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/projects/:project/facts/missing',
    needs: 'sync',
    summary: 'Of the given facts keys, those that the project lacks, and those of files that were skipped.',
    body: FactsKeys,
    limit: LIMITS.uploadBytes,
    handle: async (context, { keys }) => (await findCodebase(context)).holdings(keys),
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/facts',
    needs: 'sync',
    summary: 'Upload facts: on each line a key, a space and JSON.',
    lines: true,
    handle: async (context) =>
      (await findCodebase(context)).addFacts(await bodyText(context.req.raw, LIMITS.uploadBytes)),
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/checkouts',
    summary: "List a project's checkouts.",
    handle: async (context) => ({ checkouts: await (await findCodebase(context)).checkouts() }),
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/census',
    summary: 'Count the files, nodes, edges, tests and languages of the checkout at X-Sheaf-Cwd.',
    handle: async (context) => codebaseOf(await placeRequest(context), new Set())('census', {}),
  }),
  defineRoute({
    method: 'PUT',
    path: '/projects/:project/checkouts/:checkout',
    needs: 'sync',
    summary: 'Move a checkout to a new snapshot, whole or not at all.',
    body: SnapshotChange,
    limit: LIMITS.uploadBytes,
    async handle(context, change) {
      const { env, space, project, person } = await placeRequest(context);
      const { role } = context.get('caller').grant;
      // The default branch is what everyone is answered from, so only CI or an admin may replace it.
      const isTrusted = role === 'sync' || may(context.get('caller'), 'admin');
      const trunk = change.trunk && { ...change.trunk, isFresh: change.trunk.isFresh && isTrusted };
      const receipt = await codebaseObject(env, space, project).changeSnapshot(
        checkoutOf(context),
        person,
        { ...change, trunk },
        role === 'sync',
      );
      if (change.base === null) {
        await spaceObject(env, space).addRoot(person, change.root, project);
        const identity = { space, project, person, cwd: change.root };
        context.executionCtx.waitUntil(projectObject(env, space, project).codeArrived(identity));
      }
      return receipt;
    },
  }),
  defineRoute({
    method: 'PUT',
    path: '/projects/:project/checkouts/:checkout/difference',
    needs: 'sync',
    summary: "Say how a checkout's snapshot differs from HEAD, for reviews without a link.",
    body: Difference,
    handle: async (context, difference) =>
      (await findCodebase(context)).setDifference(
        checkoutOf(context),
        context.get('caller').person,
        difference,
      ),
  }),
  defineRoute({
    method: 'DELETE',
    path: '/projects/:project/checkouts/:checkout',
    needs: 'sync',
    summary: 'Forget one of your checkouts, and end its link.',
    async handle(context) {
      const { env, space, project, person } = await placeRequest(context);
      const root = await codebaseObject(env, space, project).removeCheckout(checkoutOf(context), person);
      if (root) await spaceObject(env, space).removeRoot(person, root, project);
      return { removed: root !== undefined };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/checkouts/:checkout/link',
    summary: "Open a checkout's link, a WebSocket.",
    needs: 'sync',
    async handle(context) {
      if (context.req.header('upgrade') !== 'websocket') {
        throw new SheafError('invalid', 'This route takes a WebSocket. Open it with `sheaf sync --watch`.');
      }
      const query = new URLSearchParams({
        person: context.get('caller').person,
        checkout: checkoutOf(context),
        edit: context.req.query('edit') ?? '',
      });
      const scope = await placeRequest(context);
      const codebase = codebaseObject(scope.env, scope.space, scope.project);
      return openRevocable(scope, () =>
        codebase.fetch(`https://codebase/link?${query}`, { headers: { upgrade: 'websocket' } }),
      );
    },
  }),
];
