import { HOLE } from '../../core/address-facts';

// Every framework spells a parameter in its own way. Here each is HOLE, or REST if it may span slashes.
const REST = '\u0001';
const CATCH_ALLS =
  /\[\[?\.\.\.\w*\]\]?|\{\*+\w*\}|\{\w+(?::path|\.\.\.|:\.[*+])\}|<path:\w+>|:\w+(?:[*+]|\{\.[*+]\})|\*+\w*/g;
const OPTIONALS = /\/(?:\[\[\w+(?:=\w+)?\]\]|\{\w+(?::\w+)?\?\}|:\w+\?)/g;
const PARAMETERS =
  /:[A-Za-z_]\w*(?:\([^()/.][^()/]*\)|\{[^/]*?\}(?=\/|$))?|\{\w(?:[^{}/]|\{[\d,]*\})*\}|<[\w:]+>|\[\w+(?:=\w+)?\]/g;
const GROUP = /\(([^()]*)\)|\{(\/[^{}]*)\}/;
const MOST_VARIANTS = 16;

/** How well one part of a URL fits one part of a route. A fit is a string of these, so that more is better. */
const [SPANNED, ANY, PARTLY, EXACTLY] = ['0', '1', '2', '3'];

export type Pattern = string[][];

export function segmentsOf(path: string): string[] {
  return path.toLowerCase().split('/').filter(Boolean);
}

function variantsOf(path: string): string[] {
  let variants = [path];
  while (variants.length < MOST_VARIANTS && variants.some((each) => GROUP.test(each)))
    variants = [
      ...new Set(variants.flatMap((each) => [each.replace(GROUP, '$1$2'), each.replace(GROUP, '')])),
    ];
  return variants;
}

/** The forms that a route's path can take, with and without its optional parts. */
export function patternOf(path: string): Pattern {
  const plain = path
    .replace('{$}', '')
    .replace(OPTIONALS, `(/${HOLE})`)
    .replace(/\/\[\[\.\.\.\w*\]\]/, `(/${REST})`)
    .replace(PARAMETERS, (found) => (found.replace(CATCH_ALLS, '') === '' ? REST : HOLE))
    .replace(new RegExp(`${HOLE}[*+]`, 'g'), REST)
    .replace(CATCH_ALLS, REST);
  // A prefix that could not be read may be empty.
  return variantsOf(
    plain.replace(new RegExp(`^/${HOLE}(?=/)`), path.startsWith(`/${HOLE}`) ? '($&)' : '$&'),
  ).map(segmentsOf);
}

function fitOfSegment(wanted: string, given: string): string | undefined {
  if (wanted === HOLE) return ANY;
  if (!wanted.includes(HOLE)) return wanted === given ? EXACTLY : undefined;
  const parts = wanted.split(HOLE);
  const [start = '', end = ''] = [parts[0], parts.at(-1)];
  const isLongEnough = given.length > start.length + end.length;
  return isLongEnough &&
    given.startsWith(start) &&
    given.endsWith(end) &&
    parts.every((part) => given.includes(part))
    ? PARTLY
    : undefined;
}

function fitOfVariant(wanted: string[], given: string[]): string | undefined {
  let fit = '';
  for (const [at, segment] of wanted.entries()) {
    if (at >= given.length) return undefined;
    if (segment.includes(REST)) {
      const after = wanted.slice(at + 1);
      const end =
        after.length < given.length - at
          ? fitOfVariant(after, given.slice(given.length - after.length))
          : undefined;
      return end === undefined ? undefined : fit + SPANNED + end;
    }
    const next = fitOfSegment(segment, given[at] ?? '');
    if (!next) return undefined;
    fit += next;
  }
  return wanted.length === given.length ? fit : undefined;
}

/** How well a URL's segments fit a route, if they do. Of two fits, the greater is the more specific. */
export function fitOf(pattern: Pattern, given: string[]): string | undefined {
  let best: string | undefined;
  for (const variant of pattern) {
    const fit = fitOfVariant(variant, given);
    if (fit !== undefined && (best === undefined || fit > best)) best = fit;
  }
  return best;
}

/** Whether a fit rests on some word of the route. One that only parameters make would take any URL. */
export function isTelling(fit: string): boolean {
  return fit === '' || fit.includes(PARTLY) || fit.includes(EXACTLY);
}
