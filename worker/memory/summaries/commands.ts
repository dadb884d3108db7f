import { purposesOf, readCommand, toolStepsOf } from '../../core/transcripts/commands';

/** A longer command was written for one occasion. */
const LONGEST_USUAL = 100;

/** Of the commands in these passages, oldest first, those worth running again: the usual one for each purpose. */
export function workingCommands(texts: string[]): string[] {
  const runs = new Map<string, number>();
  for (const { line, outcome } of texts.flatMap((text) => readCommand(text) ?? [])) {
    const before = runs.get(line) ?? 0;
    runs.delete(line);
    // A test run that fails after it has worked is still how the tests are run.
    if (outcome !== 'failed') runs.set(line, before + (outcome === 'ran' ? 0.5 : 1));
    else if (before >= 1) runs.set(line, before);
  }
  const usualFirst = [...runs].reverse().sort(([, left], [, right]) => right - left);
  const served = new Set<string>();
  return usualFirst.flatMap(([line]) => {
    const named = purposesOf(line);
    const others = toolStepsOf(line);
    const purposes = named.length > 0 ? named : others.map((step) => step.split(' ').slice(0, 2).join(' '));
    if (line.length > LONGEST_USUAL || purposes.every((purpose) => served.has(purpose))) return [];
    for (const purpose of purposes) served.add(purpose);
    return [line];
  });
}

/** The commit that a command's passage tells of, as a line of a summary. */
export function commitIn(text: string): string | undefined {
  const { line = '', commit } = readCommand(text) ?? {};
  const subject = / -\w*m (?:"([^"]+)"|'([^']+)')/.exec(line);
  return commit && `Committed ${commit}${subject ? `: ${subject[1] ?? subject[2]}` : ''}`;
}
