import { globFilter } from '../../../worker/core/glob';
import { LIMITS } from '../../../worker/core/limits';
import { rankFiles } from '../../../worker/core/nearness';
import { refusalOf } from '../../../worker/core/served-paths';
import type { TextMatches, TextQuery } from '../../../worker/core/source';
import { type LineHit, matchesAt, shareRoom, spansLines } from '../../../worker/core/text-matches';
import { encode } from '../../system/text';
import type { SourceContext } from './context';
import { findLiteral, type Hit } from './literal-search';
import { ripgrep } from './ripgrep';
import { openServedFile } from './served-file';

/** A regex for a character in UTF-8 or Windows-1252. `at` is its place in the pattern. */
function inEitherEncoding(character: string, at: number): string {
  const byte = encode(character, 'windows-1252')?.[0];
  if (byte === undefined) return character;
  // With nothing before it, such a byte would also match in the middle of a UTF-8 character.
  const before = at === 0 && byte < 0xc0 ? '(?:^|[\\t -~])' : '';
  return `(?:${character}|${before}(?-u:\\x${byte.toString(16)}))`;
}

/** A regex for `text` itself, in UTF-8 or Windows-1252, with either kind of line end. */
function literalPattern(text: string): string {
  return text
    .replace(/[\\.+*?()|[\]{}^$#&~-]/g, '\\$&')
    .replace(/\P{ASCII}/gu, inEitherEncoding)
    .replace(/\r?\n/g, '\\r?\\n');
}

/** A line end in a regex, outside a class, stands for either kind. */
function withEitherLineEnd(regex: string): string {
  return regex.replace(/\\.|\[(?:\\.|[^\\\]])*\]|\n/g, (part) =>
    /^(\\n|\n)$/.test(part) ? '(?:\\r?\\n)' : part,
  );
}

function flagsOf({ pattern, isRegex }: TextQuery): string[] {
  const regex = (isRegex ? withEitherLineEnd(pattern) : literalPattern(pattern)).replaceAll('\0', '\\x00');
  return [
    '--smart-case',
    '--crlf',
    ...(spansLines({ pattern, isRegex }) ? ['--multiline'] : []),
    `--regexp=${regex}`,
  ];
}

/** Ripgrep's columns count bytes from 1. */
function indexOfColumn(line: string, column: number): number {
  return Buffer.from(line)
    .subarray(0, column - 1)
    .toString().length;
}

/** The lines of the best files that the link may serve, until they hold `most` matches. */
function openBest(
  files: Map<string, number>,
  query: TextQuery,
  context: SourceContext,
): Map<string, string[]> {
  const opened = new Map<string, string[]>();
  let matches = 0;
  for (const [path, count] of files) {
    if (matches >= query.most) break;
    try {
      opened.set(path, openServedFile(path, context).lines);
      matches += Math.min(count, query.most / 4);
    } catch {
      // Binary, too large or secret: such a file is no part of a search.
      files.delete(path);
    }
  }
  return opened;
}

async function findLines(
  query: TextQuery,
  paths: string[],
  root: string,
  signal: AbortSignal,
): Promise<Map<string, Hit[]>> {
  const flags = [
    ...flagsOf(query),
    '--text',
    '--line-number',
    '--column',
    '--max-columns=1',
    `--max-count=${query.most}`,
  ];
  const hits = new Map<string, Hit[]>(paths.map((path) => [path, []]));
  for (const [path, rest] of await ripgrep(root, flags, paths, signal)) {
    const [line = 1, column = 1] = rest.split(':', 2).map(Number);
    hits.get(path)?.push([line, column || 1]);
  }
  return hits;
}

/** Counts the matches in every file first, and then fetches lines from the best files only. */
export async function searchText(query: TextQuery, context: SourceContext): Promise<TextMatches> {
  const { root } = context.checkout;
  const signal = AbortSignal.timeout(LIMITS.searchSeconds * 1000);
  const isWanted = globFilter(query.glob);
  const paths = [...context.syncer.paths()].filter(isWanted);
  const literal = query.isRegex
    ? (await import('./regex-search')).findRegex(query.pattern, paths, context)
    : findLiteral(query.pattern, paths, context);
  const counts = new Map<string, string | number>(
    literal
      ? [...literal].map(([path, { length }]) => [path, length])
      : await ripgrep(root, [...flagsOf(query), '--count'], paths, signal),
  );
  const ranked = rankFiles(counts.keys(), query.near, query.pattern).filter((path) => !refusalOf(path));
  const files = new Map(ranked.map((path) => [path, Number(counts.get(path))]));

  const opened = openBest(files, query, context);
  const hits = literal ?? (await findLines(query, [...opened.keys()], root, signal));
  const found = [...opened].map(([path, lines]) => {
    const placed = (hits.get(path) ?? []).map(
      ([line, column]): LineHit => [line, indexOfColumn(lines[line - 1] ?? '', column)],
    );
    return matchesAt(path, lines, placed, query);
  });
  return shareRoom(found, files, query);
}
