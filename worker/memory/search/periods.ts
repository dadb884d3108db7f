/** A stretch of time in epoch milliseconds, without its end. */
export interface Period {
  from: number;
  to: number;
}

export const DAY = 86_400_000;

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const WEEKDAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');
const COUNTS = ['a', 'two', 'three', 'four', 'five', 'six'];
const UNITS: Record<string, number> = { day: DAY, week: 7 * DAY, month: 30 * DAY, year: 365 * DAY };

const FULL_MONTH = MONTHS.join('|');
const MONTH = `(?<month>${FULL_MONTH}|sept|${MONTHS.map((name) => name.slice(0, 3)).join('|')})\\b\\.?`;
const DAY_OF_MONTH = '(?<day>[0-3]?\\d)(?:st|nd|rd|th)?';
const YEAR = '(?<year>(?:19|20)\\d\\d)';
const UNIT = '(?<unit>day|week|month|year)';

/** A date without a year may mean any of the last few. */
const YEARS_BACK = [0, 1, 2, 3, 4];
const MOST_PERIODS = 12;

type Parts = Record<string, string | undefined>;

const startOfDay = (time: number): number => time - (time % DAY);
const dayAt = (time: number): Period[] => [{ from: startOfDay(time), to: startOfDay(time) + DAY }];

function calendar({ year, month, day }: Parts, now: number): Period[] {
  const years = year ? [Number(year)] : YEARS_BACK.map((back) => new Date(now).getUTCFullYear() - back);
  const index = Number(month) ? Number(month) - 1 : MONTHS.findIndex((name) => name.startsWith(month ?? ''));
  return years.flatMap((each) => {
    if (day) return dayAt(Date.UTC(each, index, Number(day)));
    return { from: Date.UTC(each, index), to: Date.UTC(each, month ? index + 1 : 12) };
  });
}

function ago({ count = '', unit = '' }: Parts, now: number): Period[] {
  const length = UNITS[unit] ?? DAY;
  const middle = now - (Number(count) || COUNTS.indexOf(count) + 1) * length;
  return length === DAY ? dayAt(middle) : [{ from: middle - length / 2, to: middle + length / 2 }];
}

/** People mean both the calendar's last week and the last seven days, so it covers both. */
function recent({ which, unit = '' }: Parts, now: number): Period[] {
  return [{ from: now - (which === 'last' ? 2 : 1) * (UNITS[unit] ?? DAY), to: now }];
}

function lastWeekday({ weekday = '' }: Parts, now: number): Period[] {
  return dayAt(now - ((new Date(now).getUTCDay() - WEEKDAYS.indexOf(weekday) + 7) % 7 || 7) * DAY);
}

/** The most exact form comes first, and takes its words from the others. */
const FORMS = (
  [
    [`${YEAR}[-/](?<month>0[1-9]|1[0-2])(?:[-/]${DAY_OF_MONTH})?`, calendar],
    [`${DAY_OF_MONTH} (?:of )?${MONTH}(?:,? ?${YEAR})?`, calendar],
    [`${MONTH} ${DAY_OF_MONTH}(?:,? ?${YEAR})?`, calendar],
    [`${MONTH},? (?:of )?${YEAR}`, calendar],
    [`(?:in|during|last|of|early|late) (?<month>${FULL_MONTH})`, calendar],
    [`(?:in|during|of) ${YEAR}`, calendar],
    [`(?<count>\\d{1,3}|${COUNTS.join('|')}) ${UNIT}s? ago`, ago],
    [`(?<which>last|this|past) ${UNIT}`, recent],
    [`(?:on|last) (?<weekday>${WEEKDAYS.join('|')})`, lastWeekday],
    ['yesterday|last night', (_, now) => dayAt(now - DAY)],
    ['today|this morning|this afternoon', (_, now) => dayAt(now)],
  ] satisfies [string, (parts: Parts, now: number) => Period[]][]
).map(([form, periodsOf]) => ({ pattern: new RegExp(`\\b(?:${form})\\b`, 'gi'), periodsOf }));

/** The times that an English query names, in UTC, and the query without the words that name them. */
export function periodsIn(query: string, now: number): { periods: Period[]; rest: string } {
  const periods: Period[] = [];
  let rest = query;
  for (const { pattern, periodsOf } of FORMS) {
    for (const { groups = {} } of rest.toLowerCase().matchAll(pattern))
      periods.push(...periodsOf(groups, now));
    rest = rest.replace(pattern, ' ');
  }
  return { periods: periods.slice(0, MOST_PERIODS), rest };
}

/** 1 within a period. It fades over the days after, because people tell of a thing after it happened. */
export function closeness(time: number, periods: Period[]): number {
  const each = periods.map(({ from, to }) => {
    // The asker's day starts and ends some hours from UTC's.
    if (time < from) return Math.exp((time - from) / DAY);
    return time < to ? 1 : Math.exp((to - time) / (7 * DAY));
  });
  return Math.max(0, ...each);
}
