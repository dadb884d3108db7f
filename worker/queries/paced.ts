import { stepwise } from '../graph/pace';
import type { Answer } from './place';
import type { CodeView } from './view';

/** Runs graph work that may read many files. It may be run several times, as `Pace.run` says. */
export async function paced<Result>({ pace }: Pick<CodeView, 'pace'>, work: () => Result): Promise<Result> {
  return pace ? pace.run(work) : work();
}

export function isCutShort({ pace, reader }: Pick<CodeView, 'pace' | 'reader'>): boolean {
  return Boolean(pace?.isStopped || reader?.isPartial);
}

/** `filter`, for a test that may read a file. What the deadline leaves untested is left out. */
export function filterPaced<Item>(
  view: Pick<CodeView, 'pace'>,
  items: Item[],
  isKept: (item: Item) => boolean,
): Promise<Item[]> {
  return paced(view, () => stepwise(items, (item) => (isKept(item) ? [item] : [])));
}

/** What a query found before its deadline. Its prose is left out, since that may say "none" or count all. */
export function asFarAsKnown(view: Pick<CodeView, 'pace' | 'reader'>, answer: Answer): Answer {
  if (!isCutShort(view)) return answer;
  return [
    ...answer.filter((part) => typeof part !== 'string'),
    'The search was cut short, so there may be more.',
  ];
}
