import { RE2JS } from 're2js';
import { messageOf, SheafError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import type { TextQuery } from '../../core/source';
import { type LineHit, spansLines } from '../../core/text-matches';
import { trigramsOfRegex, trigramsOfText } from './trigrams';

/** A text or a regex, matched as ripgrep matches it over a link, in time linear in the text. */
export interface Pattern {
  /** What the index can say of the texts that may match. */
  trigrams?: string;
  /** What a character can cost at worst, where a plain search costs 1. */
  weight: number;
  mayMatch(text: string): boolean;
  /** The lines that each match hit, and before each piece of work the most characters that it may read. */
  steps(text: string, lines: string[], wantsPlaces: boolean): Iterable<LineHit[] | number>;
}

/** What is no literal in a regex: classes by name, other escapes, flags, names of groups and counts. */
const NOT_LITERAL =
  /\\[pP](?:\{[^}]*\}|.)|\\[a-zA-Z]|\[:\^?[a-z]+:\]|\(\?P?<\w+>|\(\?[a-zA-Z-]*[:)]|\{[\d,]+\}/g;

/** Case counts if a literal has a capital, or if there is no letter to ignore the case of. */
function ignoresCase({ pattern, isRegex }: TextQuery): boolean {
  if (!isRegex) return pattern === pattern.toLowerCase();
  const literals = pattern.replaceAll('\\\\', '/').replace(NOT_LITERAL, '');
  return literals === literals.toLowerCase() && /[^()[\]|*+?.^$]/.test(literals);
}

function compile(regex: string, flags: number): RE2JS {
  try {
    const compiled = RE2JS.compile(regex, flags);
    if (compiled.programSize() <= LIMITS.regexInstructions) return compiled;
    throw new Error(`it is over the limit of ${LIMITS.regexInstructions} instructions`);
  } catch (error) {
    const reason = messageOf(error).replace(/^error parsing regexp: /, '');
    throw new SheafError(
      'invalid',
      `The regex is not valid: ${reason}. Correct it, or search with kind "text".`,
    );
  }
}

function* byLine(lines: string[], find: (line: string) => number): Iterable<LineHit[] | number> {
  for (const [index, line] of lines.entries()) {
    yield line.length + 1;
    const at = find(line);
    if (at >= 0) yield [[index + 1, at]];
  }
}

function* byMatch(text: string, lines: string[], regex: RE2JS): Iterable<LineHit[] | number> {
  yield text.length;
  // Whether there is a match is found many times faster than where it is.
  if (!regex.test(text)) return;
  const matcher = regex.matcher(text);
  let [line, lineStart, lastHit] = [1, 0, 0];
  const nextStart = (): number => lineStart + (lines[line - 1]?.length ?? 0) + 1;
  while (matcher.find()) {
    const [start, end] = [matcher.start(), matcher.end()];
    const hits: LineHit[] = [];
    for (; line <= lines.length; lineStart = nextStart(), line += 1) {
      if (nextStart() <= start) continue;
      if (line > lastHit) hits.push([line, Math.max(start - lineStart, 0)]);
      lastHit = line;
      if (nextStart() >= end) break;
    }
    if (hits.length > 0) yield hits;
    // To be sure of where a match ends, the regex may have to read all the rest.
    yield text.length - end;
  }
}

function literalPattern(query: TextQuery): Pattern {
  const { pattern } = query;
  const fold = ignoresCase(query) ? (text: string) => text.toLowerCase() : (text: string) => text;
  return {
    trigrams: trigramsOfText(pattern),
    weight: 1,
    mayMatch: (text) => fold(text).includes(pattern),
    steps: (_, lines) => byLine(lines, (line) => fold(line).indexOf(pattern)),
  };
}

export function patternOf(query: TextQuery): Pattern {
  if (!query.isRegex && !spansLines(query)) return literalPattern(query);
  const source = query.isRegex ? query.pattern : RE2JS.quote(query.pattern.replaceAll('\r\n', '\n'));
  const regex = compile(source, RE2JS.MULTILINE | (ignoresCase(query) ? RE2JS.CASE_INSENSITIVE : 0));
  const find = (line: string, wantsPlace: boolean): number => {
    if (!regex.test(line)) return -1;
    const matcher = wantsPlace ? regex.matcher(line) : undefined;
    return matcher?.find() ? matcher.start() : 0;
  };
  // The index ignores case by itself, and re2js finds no literals in a regex that does.
  const exact = compile(source.replace(/^\(\?i\)/, ''), RE2JS.MULTILINE);
  return {
    trigrams: trigramsOfRegex(exact.re2().prefilter),
    weight: regex.programSize(),
    // Line by line, a search can stop at its deadline within a file.
    mayMatch: () => true,
    steps: (text, lines, wantsPlaces) =>
      spansLines(query) ? byMatch(text, lines, regex) : byLine(lines, (line) => find(line, wantsPlaces)),
  };
}
