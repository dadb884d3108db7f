// Starting ripgrep takes longer than searching a small checkout. So an everyday regex is matched here, on the few
// lines that hold its literals, wherever RE2 and ripgrep are sure to agree.
import { RE2JS } from 're2js';
import { ALL, ANY, LITERAL, type Literals } from '../../../worker/core/regex-literals';
import type { SourceContext } from './context';
import { type Hit, loadTexts } from './literal-search';
import { readServedLines } from './served-file';

const ESCAPE = String.raw`\\[wWdDsS.*+?()[\]{}|^$\\/"'-]`;
const CLASS = String.raw`\[\^?(?:${ESCAPE}|[a-zA-Z0-9]-[a-zA-Z0-9]|[\w ./:,;'"=<>()*+?@$#!|{}])+-?\]`;
const ATOM = String.raw`${ESCAPE}|${CLASS}|[\w ./:,;'"=<>@#!%&~)-]`;
/** The syntax that means the same to both, on a line of ASCII. */
const SHARED_SYNTAX = new RegExp(
  String.raw`^(?:(?:${ATOM})(?:(?:[*+?]|\{\d\d?(?:,\d?\d?)?\})\??)?|\((?:\?:)?|\\b|[|^$])+$`,
);
const LONGEST_PATTERN = 200;
const MOST_INSTRUCTIONS = 300;
/** Past these, ripgrep is the faster. */
const MOST_FILES = 60;
const MOST_CHARACTERS = 40_000;

function mayHold(lowered: string, required: Literals | null): boolean {
  if (required?.type === LITERAL) return lowered.includes(required.str.toLowerCase());
  if (required?.type === ALL) return required.subs.every((sub) => mayHold(lowered, sub));
  return required?.type !== ANY || required.subs.some((sub) => mayHold(lowered, sub));
}

function compile(pattern: string): { regex: RE2JS; required: Literals } | undefined {
  if (pattern.length > LONGEST_PATTERN || !SHARED_SYNTAX.test(pattern)) return undefined;
  try {
    // re2js finds no literals in a regex that ignores case.
    const exact = RE2JS.compile(pattern);
    const required: Literals | null = exact.re2().prefilter;
    if (mayHold('', required) || !required || exact.programSize() > MOST_INSTRUCTIONS) return undefined;
    const hasCapital = /[A-Z]/.test(pattern.replace(/\\./g, ''));
    return { regex: hasCapital ? exact : RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE), required };
  } catch {
    // Ripgrep says what is wrong with it.
    return undefined;
  }
}

/** The lines that match a regex, in any case unless it has a capital. Nothing if ripgrep is needed. */
export function findRegex(
  pattern: string,
  paths: string[],
  context: SourceContext,
): Map<string, Hit[]> | undefined {
  const compiled = compile(pattern);
  const texts = compiled && loadTexts(context);
  if (!compiled || !texts) return undefined;
  const { regex, required } = compiled;
  const holders = paths.filter((path) => mayHold(texts.get(path)?.lowered ?? '', required));
  if (holders.length > MOST_FILES) return undefined;
  const found = new Map<string, Hit[]>();
  let characters = 0;
  for (const path of holders) {
    const hits: Hit[] = [];
    for (const [index, line] of readServedLines(path, context).entries()) {
      if (!mayHold(line.toLowerCase(), required)) continue;
      characters += line.length;
      if (characters > MOST_CHARACTERS || /[^\t -~]/.test(line)) return undefined;
      const matcher = regex.matcher(line);
      if (matcher.find()) hits.push([index + 1, matcher.start() + 1]);
    }
    if (hits.length > 0) found.set(path, hits);
  }
  return found;
}
