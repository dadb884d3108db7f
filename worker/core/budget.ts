const PIECE = / ?[A-Z]?[a-z]{1,9}| ?[A-Z]{1,4}|\d{1,3}| ?[!-/:-@[-`{-~]{1,2}\n?|\s+|./gsu;

/** The product's one token counter: an estimate of o200k that needs no vocabulary. */
export function countTokens(text: string): number {
  return text.match(PIECE)?.length ?? 0;
}

/**
 * Joins as many leading `lines` as fit in `budget` tokens. When some are left out, the text ends with
 * `more(count)`, which says so and names the call that gets them.
 */
export function fitLines(lines: string[], budget: number, more: (leftOut: number) => string): string {
  const reserve = countTokens(more(lines.length));
  let spent = 0;
  let fitting = 0;
  for (const line of lines) {
    spent += countTokens(line) + 1;
    if (spent > budget) return [...lines.slice(0, fitting), more(lines.length - fitting)].join('\n');
    if (spent + reserve <= budget) fitting += 1;
  }
  return lines.join('\n');
}
