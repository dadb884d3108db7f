import type { Scope } from '../access/scope';
import { codebaseObject } from '../codebase/object';
import type { LedgerReport } from '../core/ledger';
import type { CheckoutStatus } from '../core/sync';
import { ledgerReport } from './report';

export interface Stats extends Omit<LedgerReport, 'days'> {
  project: string;
  /** Null when the ledger is the whole project's. */
  session: string | null;
  checkouts: Pick<CheckoutStatus, 'root' | 'branch' | 'files' | 'linked' | 'syncedAt'>[];
}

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
    checkouts: checkouts.map(({ root, branch, files, linked, syncedAt }) => ({
      root,
      branch,
      files,
      linked,
      syncedAt,
    })),
  };
}
