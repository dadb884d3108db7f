import type { Place } from '../place';
import type { Consequences } from './consequences';
import type { GuardChange } from './guards';
import type { Leftovers } from './leftovers';
import type { Alarm, TextLeftover } from './text-leftovers';

export interface Risk {
  level: 'low' | 'medium' | 'high';
  /** What breaks comes first. */
  reasons: string[];
}

interface Findings {
  leftovers: Leftovers;
  guards: GuardChange[];
  routes: Place[];
  consequences: Consequences;
  /** How many changed files were not assessed. */
  unassessed: number;
  /** The review stopped at its deadline. */
  isPartial?: boolean;
}

const WIDE_REACH = 10;
const WIDE_WITHOUT_TEST = 5;

function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function riskOf({ leftovers, guards, routes, consequences, unassessed, isPartial }: Findings): Risk {
  const { broken, notUpdated, doubtful, text } = leftovers;
  const { gaps, editedReach, untestedReach } = consequences;
  // Each count is that of one list, and the list's surest line gives its level.
  const alarming = text.filter(({ alarm }) => alarm !== 'mention');
  const [calls, lines] = [alarming.filter(({ isCall }) => isCall), alarming.filter(({ isCall }) => !isCall)];
  const countAt = (level: Alarm, list: TextLeftover[]): number =>
    list.some(({ alarm }) => alarm === 'high') === (level === 'high') ? list.length : 0;
  const possible = (count: number): string => `${counted(count, 'call')} possibly left behind`;
  const asText = (count: number): string => `${counted(count, 'line')} left behind as text`;
  const guardsThat = (isLost: boolean, isAccess: boolean): number =>
    guards.filter((guard) => guard.isLost === isLost && guard.isAccess === isAccess).length;
  const isWide = editedReach >= WIDE_REACH;
  const factors: [Risk['level'], count: number, reason: (count: number) => string][] = [
    ['high', broken.length, (count) => `${counted(count, 'use')} of removed code`],
    ['high', notUpdated.length, (count) => `${counted(count, 'caller')} not updated for a new signature`],
    ['high', countAt('high', calls), possible],
    ['high', countAt('high', lines), asText],
    ['high', guardsThat(true, true), (count) => `${counted(count, 'guard')} taken away`],
    ['medium', countAt('medium', calls), possible],
    ['medium', countAt('medium', lines), asText],
    ['medium', doubtful.length, (count) => `${counted(count, 'caller')} to check against a new signature`],
    ['medium', guardsThat(false, true), (count) => `${counted(count, 'guard')} changed`],
    [
      'medium',
      guardsThat(true, false),
      (count) => `${counted(count, 'decorator or callback', 'decorators or callbacks')} taken away`,
    ],
    ['medium', routes.length, (count) => `${counted(count, 'route')} moved or removed`],
    ['medium', isWide ? editedReach : 0, (count) => `called from ${count} files`],
    [
      'medium',
      !isWide && untestedReach >= WIDE_WITHOUT_TEST ? untestedReach : 0,
      (count) => `untested code is called from ${count} files`,
    ],
    ['medium', unassessed, (count) => `${counted(count, 'file')} not assessed`],
    ['medium', isPartial ? 1 : 0, () => 'not every caller and test was read'],
  ];
  const found = factors.filter(([, count]) => count > 0);
  const reasons = found.map(([, count, reason]) => reason(count));
  const level = found[0]?.[0] ?? 'low';
  const untested =
    !isPartial && gaps.length > 0 && `${counted(gaps.length, 'function')} with no static link to a test`;
  if (level === 'low')
    return {
      level,
      reasons: untested ? ['no caller left behind', untested] : ['no caller left behind, no test gap'],
    };
  return { level, reasons };
}
