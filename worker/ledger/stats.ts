import type { Scope } from '../access/scope';
import { codebaseObject } from '../codebase/object';
import type { Stats } from '../tools/stats';
import { ledgerReport } from './report';

export async function gatherStats(scope: Scope, extent: 'session' | 'project'): Promise<Stats> {
  const { env, space, project } = scope;
  const session = extent === 'session' ? (scope.session ?? '') : undefined;
  const [{ days: _, ...ledger }, checkouts] = await Promise.all([
    ledgerReport(scope, session),
    codebaseObject(env, space, project).checkouts(),
  ]);
  return {
    project,
    session: session ?? null,
    ...ledger,
    checkouts: checkouts
      .toSorted((left, right) => right.syncedAt - left.syncedAt)
      .map(({ root, branch, files, linked, syncedAt }) => ({ root, branch, files, linked, syncedAt })),
  };
}
