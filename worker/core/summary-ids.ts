import { digest } from './hash';

/** The id that a summary takes when its project is merged into one that has another of the same session. */
export function mergedSummaryId(from: string, id: string): Promise<string> {
  return digest('summary', from, id);
}
