import { fits, largestFitting } from './budget';
import { withoutNumber } from './source';

/** How far before the last line that fits a cut may fall, as a share of the lines. */
const LEEWAY = 0.3;

/** Lower for a better line to resume at: one that starts an outer statement, best after a blank line. */
function awkwardness(lines: string[], at: number): number {
  const [before = '', line = ''] = lines.slice(at - 1, at + 1).map(withoutNumber);
  const continues =
    /^\s*([)\]}.]|else\b|catch\b|except\b|$)/.test(line) || /([,([{:=]|\*\/)\s*$/.test(before);
  const followsHeader = /^\s*(\/\/|\/?\*|#|@)/.test(before);
  return line.search(/\S|$/) + (continues || followsHeader ? 100 : 0) - (before.trim() === '' ? 1 : 0);
}

/** How many leading lines to show in `budget` tokens, so that a cut falls between statements. */
export function cutPoint(lines: string[], budget: number): number {
  const fitting = largestFitting(lines.length, (count) => fits(lines.slice(0, count).join('\n'), budget));
  if (fitting === lines.length) return fitting;
  let best = fitting;
  for (let at = fitting - 1; at >= fitting * (1 - LEEWAY) && at > 0; at--) {
    if (awkwardness(lines, at) < awkwardness(lines, best)) best = at;
  }
  return best;
}
