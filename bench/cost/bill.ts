import { printTable } from '../benchmark';
import type { Usage } from './metered';

// List prices of December 2026, in dollars, for Workers Paid, Workers AI and Neon's Launch plan.

const WORKING_DAYS = 21;
const MILLION = 1e6;
const GIGABYTE = 1e9;
/** An object is billed as 128 MB for as long as it is busy. */
const GB_SECONDS_PER_MS = 0.128 / 1000;
const MONTHS_KEPT = 12;

/** Neon bills the hours that its compute is awake, which no count here can give. These are assumptions. */
const TEAMS = [
  { people: 10, computeUnitHours: 0.5 * 250 },
  { people: 1000, computeUnitHours: 4 * 730 },
];

function metered(used: number, included: number, perMillion: number): number {
  return (Math.max(0, used - included) / MILLION) * perMillion;
}

function monthlyBill(
  day: Usage,
  { people, computeUnitHours }: (typeof TEAMS)[number],
): Record<string, number> {
  const month = (name: keyof Usage): number => day[name] * people * WORKING_DAYS;
  return {
    Workers: 5 + metered(month('requests'), 10 * MILLION, 0.3) + metered(month('cpuMs'), 30 * MILLION, 0.02),
    'Object requests and time':
      metered(month('objectRequests'), MILLION, 0.15) +
      metered(month('objectMs') * GB_SECONDS_PER_MS, 400_000, 12.5),
    'Object rows':
      metered(month('rowsWritten'), 50 * MILLION, 1) + metered(month('rowsRead'), 25_000 * MILLION, 0.001),
    Embedding: metered(month('embeddedTokens'), 0, 0.012),
    'Neon compute (assumed)': computeUnitHours * 0.106,
    'Neon storage, after a year': ((month('databaseBytes') * MONTHS_KEPT) / GIGABYTE) * 0.35,
  };
}

/** What teams would pay a month, given one person's working day in each way of working. */
export function printBills(days: Record<string, Usage>): void {
  const bills = Object.entries(days).flatMap(([way, day]) =>
    TEAMS.map((team) => ({ label: `${team.people}, ${way}`, bill: monthlyBill(day, team) })),
  );
  const rows = bills.map(({ label, bill }) => {
    const amounts = Object.values(bill);
    return [
      label,
      ...[...amounts, amounts.reduce((sum, amount) => sum + amount)].map((usd) => usd.toFixed(2)),
    ];
  });
  printTable(['$ a month, for people', ...Object.keys(bills[0]?.bill ?? {}), 'Total'], rows);
}

/** How many people's working days fit each daily allowance of the free plans. */
export function printFreeRoom(days: Record<string, Usage>): void {
  const allowances: [string, (day: Usage) => number][] = [
    ['100,000 Worker requests a day', (day) => 100_000 / day.requests],
    ['100,000 object requests a day', (day) => 100_000 / day.objectRequests],
    ['100,000 rows written a day', (day) => 100_000 / day.rowsWritten],
    ['5 million rows read a day', (day) => (5 * MILLION) / day.rowsRead],
    ['13,000 GB-s a day', (day) => 13_000 / (day.objectMs * GB_SECONDS_PER_MS)],
    ["Neon's 0.5 GB, in all", (day) => (0.5 * GIGABYTE) / day.databaseBytes],
  ];
  printTable(
    ['Working days of one person that fit', ...Object.keys(days)],
    allowances.map(([name, fits]) => [name, ...Object.values(days).map((day) => Math.floor(fits(day)))]),
  );
}
