import { readFileSync } from 'node:fs';
import { median, printTable } from '../benchmark';
import type { Result } from './trial';

export interface Summary {
  answered: number;
  correct: number;
  errors: number;
  /** What all answers cost, wrong ones too, over the number that were correct. */
  costPerCorrect: number | undefined;
  tokens: number;
  toolCalls: number;
  /** The share of answers that called Sheaf at all. */
  usedSheaf: number;
  seconds: number;
}

/** The last line for each trial: a run that is resumed tries its errors again. */
export function readResults(path: string): Result[] {
  const lines = new TextDecoder().decode(readFileSync(path)).split(/\r?\n/);
  const results = lines.flatMap((line, index): Result[] => {
    if (line.trim() === '') return [];
    try {
      const result = JSON.parse(line);
      if (result.question && result.arm) return [result];
    } catch {
      // Named below.
    }
    throw new Error(`Line ${index + 1} of ${path} is not a result. Remove it, or give another file.`);
  });
  return [...new Map(results.map((result) => [trialKey(result), result])).values()];
}

function groupOf({ agent, model, arm }: Omit<Result, 'seconds'>): string {
  return `${agent}, ${model}, ${arm}`;
}

export function trialKey(trial: Omit<Result, 'seconds'>): string {
  return `${groupOf(trial)}, ${trial.question}, ${trial.repetition}`;
}

export function summarise(results: Result[]): Summary {
  const outcomes = results.flatMap(({ outcome, seconds }) => (outcome ? [{ ...outcome, seconds }] : []));
  const correct = outcomes.filter(({ missing }) => missing.length === 0).length;
  const cost = outcomes.reduce((sum, outcome) => sum + (outcome.cost ?? Number.NaN), 0);
  const withSheaf = outcomes.filter(({ toolCalls }) =>
    toolCalls.some((name) => name.startsWith('mcp__sheaf__')),
  );
  return {
    answered: outcomes.length,
    correct,
    errors: results.length - outcomes.length,
    costPerCorrect: Number.isFinite(cost / correct) ? cost / correct : undefined,
    tokens: median(outcomes.map(({ inputTokens, outputTokens }) => inputTokens + outputTokens)),
    toolCalls: median(outcomes.map(({ toolCalls }) => toolCalls.length)),
    usedSheaf: withSheaf.length / outcomes.length,
    seconds: median(outcomes.map(({ seconds }) => seconds)),
  };
}

function groupsOf(results: Result[]): [string, Result[]][] {
  const names = [...new Set(results.map(groupOf))];
  return names.map((name) => [name, results.filter((result) => groupOf(result) === name)]);
}

function dollars(amount: number | undefined): string {
  return amount === undefined ? '-' : `$${amount.toFixed(4)}`;
}

function whole(value: number, unit = ''): string {
  return Number.isFinite(value) ? `${Math.round(value)}${unit}` : '-';
}

export function printReport(results: Result[]): void {
  const medians = ['Median tokens', 'Median tool calls', 'Median seconds'];
  const header = ['Run', 'Correct', 'Cost per correct answer', ...medians, 'Used Sheaf', 'Errors'];
  const rows = groupsOf(results).map(([name, group]) => {
    const { correct, answered, costPerCorrect, tokens, toolCalls, seconds, usedSheaf, errors } =
      summarise(group);
    const middles = [tokens, toolCalls, seconds].map((value) => whole(value));
    return [
      name,
      `${correct}/${answered}`,
      dollars(costPerCorrect),
      ...middles,
      whole(usedSheaf * 100, '%'),
      errors,
    ];
  });
  printTable(header, rows);
}

/** Compares each agent, model and arm on the questions that both files answered. */
export function printComparison(before: Result[], after: Result[]): void {
  const sharedWith = (ours: Result[], theirs: Result[]): Result[] =>
    ours.filter(({ question }) => theirs.some((other) => other.question === question && other.outcome));
  const rows = groupsOf(before).flatMap(([name, earlier]) => {
    const later = after.filter((result) => groupOf(result) === name);
    const [old, now] = [summarise(sharedWith(earlier, later)), summarise(sharedWith(later, earlier))];
    if (old.answered === 0) return [];
    const change = ((now.costPerCorrect ?? Number.NaN) / (old.costPerCorrect ?? Number.NaN) - 1) * 100;
    const correct = `${old.correct}/${old.answered} → ${now.correct}/${now.answered}`;
    const cost = `${dollars(old.costPerCorrect)} → ${dollars(now.costPerCorrect)}`;
    return [[name, correct, cost, `${change > 0 ? '+' : ''}${whole(change, '%')}`]];
  });
  if (rows.length === 0) throw new Error('The two files share no agent, model, arm and question.');
  printTable(['Run', 'Correct', 'Cost per correct answer', 'Change'], rows);
}
