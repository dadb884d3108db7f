import { countTokens } from '../core/budget';
import { type Excerpt, wholeText } from '../core/excerpts';

/** What `read` can show of one thing: all of it, and what stands in if that does not fit. */
export interface Forms {
  whole: Excerpt[];
  instead?: Excerpt;
}

function sizesOf(excerpts: Excerpt[], budget: number): number[] {
  return excerpts.map((excerpt) => {
    const text = wholeText(excerpt);
    return text === undefined ? Number.POSITIVE_INFINITY : countTokens(text, budget);
  });
}

/** The most that one excerpt gets, when each has an equal share and short ones leave the rest to long ones. */
function largestShare(sizes: number[], budget: number): number {
  let room = budget - sizes.length;
  for (const [at, size] of sizes.toSorted((left, right) => left - right).entries()) {
    const share = Math.floor(room / (sizes.length - at));
    if (size > share) return share;
    room -= size;
  }
  return budget;
}

/** Shows whole as many things as fit, the smallest first. Sizes are counted, since an estimate may cost a call. */
export function chooseForms(all: Forms[], budget: number): Excerpt[] {
  const entries = all.map(({ whole, instead }) => {
    const wholeSizes = sizesOf(whole, budget);
    const sizes = instead ? sizesOf([instead], budget) : wholeSizes;
    return { whole, wholeSizes, largest: Math.max(...wholeSizes), shown: instead ? [instead] : whole, sizes };
  });
  for (const entry of entries.toSorted((left, right) => left.largest - right.largest)) {
    const sizes = entries.flatMap((other) => (other === entry ? other.wholeSizes : other.sizes));
    if (entry.largest > largestShare(sizes, budget)) continue;
    entry.shown = entry.whole;
    entry.sizes = entry.wholeSizes;
  }
  return entries.flatMap(({ shown }) => shown);
}
