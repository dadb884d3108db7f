export interface Risk {
  level: 'low' | 'medium' | 'high';
  reasons: string[];
}

export interface RiskFactors {
  /** Uses of a symbol that is gone. */
  broken: number;
  /** Users of a new signature that were not touched. */
  notUpdated: number;
  /** Files, other than tests, that call the changed code. */
  reachedFiles: number;
  /** Changed functions with no static link to a test. */
  gaps: number;
}

const WIDE_REACH = 10;

function counted(count: number, one: string, many: string): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function riskOf({ broken, notUpdated, reachedFiles, gaps }: RiskFactors): Risk {
  const isWide = reachedFiles >= WIDE_REACH;
  const reasons = [
    broken > 0 && `${counted(broken, 'use', 'uses')} of removed code`,
    notUpdated > 0 && `${counted(notUpdated, 'caller', 'callers')} not updated for a new signature`,
    isWide && `called from ${reachedFiles} files`,
    gaps > 0 && `${counted(gaps, 'function', 'functions')} with no static link to a test`,
  ].filter((reason) => reason !== false);
  if (reasons.length === 0) return { level: 'low', reasons: ['no caller left behind, no test gap'] };
  return { level: broken + notUpdated > 0 || (isWide && gaps > 0) ? 'high' : 'medium', reasons };
}
