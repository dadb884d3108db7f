/** Where the compiler says that the calls of a name on a line go. No `defs` means outside the repo. */
export interface TrueSite {
  file: string;
  line: number;
  name: string;
  defs: { file: string; line: number }[];
}

export interface PredictedCall {
  file: string;
  line: number;
  name: string;
  defFile?: string;
  defLine?: number;
}

export interface Score {
  /** Sites whose target is in the repo. */
  sites: number;
  /** Of the edges at sites that the compiler decided, the share that it agrees with. */
  precision: number;
  /** Of the sites whose target is in the repo, the share with a right edge. */
  recall: number;
  /** The same for sites whose target is in another file. */
  crossFileRecall: number;
}

function siteOf({ file, line, name }: TrueSite | PredictedCall): string {
  return JSON.stringify([file, line, name]);
}

function share<Item>(items: Item[], holds: (item: Item) => boolean): number {
  return items.length === 0 ? 0 : items.filter(holds).length / items.length;
}

export function score(truth: TrueSite[], predicted: PredictedCall[]): Score {
  const predictions = new Map<string, Set<string>>();
  for (const call of predicted) {
    predictions.set(
      siteOf(call),
      (predictions.get(siteOf(call)) ?? new Set<string>()).add(`${call.defFile}:${call.defLine}`),
    );
  }
  const merged = new Map<string, TrueSite>();
  for (const site of truth)
    merged.set(siteOf(site), { ...site, defs: [...(merged.get(siteOf(site))?.defs ?? []), ...site.defs] });

  const judged = [...merged].map(([key, { file, defs }]) => ({
    isInRepo: defs.length > 0,
    isCrossFile: defs.every((def) => def.file !== file),
    verdicts: [...(predictions.get(key) ?? [])].map((place) =>
      defs.some((def) => `${def.file}:${def.line}` === place),
    ),
  }));
  const inRepo = judged.filter(({ isInRepo }) => isInRepo);
  const isFound = ({ verdicts }: { verdicts: boolean[] }): boolean => verdicts.includes(true);
  return {
    sites: inRepo.length,
    precision: share(
      judged.flatMap(({ verdicts }) => verdicts),
      Boolean,
    ),
    recall: share(inRepo, isFound),
    crossFileRecall: share(
      inRepo.filter(({ isCrossFile }) => isCrossFile),
      isFound,
    ),
  };
}
