import { globFilter } from '../../../worker/core/glob';
import { LIMITS } from '../../../worker/core/limits';
import { rankFiles } from '../../../worker/core/nearness';
import { refusalOf } from '../../../worker/core/served-paths';
import type { TextMatch, TextMatches, TextQuery } from '../../../worker/core/source';
import { encode } from '../../system/text';
import type { SourceContext } from './context';
import { findLiteral, type Hit } from './literal-search';
import { ripgrep } from './ripgrep';
import { openServedFile } from './served-file';

const SHOWN_CHARACTERS = 140;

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

function flagsOf({ pattern, isRegex }: TextQuery): string[] {
  const regex = (isRegex ? pattern : literalPattern(pattern)).replaceAll('\0', '\\x00');
  const spansLines = isRegex ? /\n|(?<!\\)\\n/.test(pattern) : pattern.includes('\n');
  return ['--smart-case', '--crlf', ...(spansLines ? ['--multiline'] : []), `--regexp=${regex}`];
}

/** A short line whole, and of a long one the part around `column`, which counts bytes from 1. */
export function around(line: string, column: number): string {
  if (line.trim().length <= SHOWN_CHARACTERS) return line.trim();
  const at = Buffer.from(line)
    .subarray(0, column - 1)
    .toString().length;
  const start = Math.max(at - SHOWN_CHARACTERS / 4, 0);
  const part = line.slice(start, start + SHOWN_CHARACTERS).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  const before = line.slice(0, start).trim() === '' ? '' : '…';
  return `${before}${part.trim()}${start + SHOWN_CHARACTERS < line.length ? '…' : ''}`;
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
  const literal = query.isRegex ? undefined : findLiteral(query.pattern, paths, context);
  const counts = new Map<string, string | number>(
    literal
      ? [...literal].map(([path, { length }]) => [path, length])
      : await ripgrep(root, [...flagsOf(query), '--count'], paths, signal),
  );
  const ranked = rankFiles(counts.keys(), query.near, query.pattern).filter((path) => !refusalOf(path));
  const files = new Map(ranked.map((path) => [path, Number(counts.get(path))]));

  const opened = openBest(files, query, context);
  const hits = literal ?? (await findLines(query, [...opened.keys()], root, signal));
  const found = [...opened].map(([path, lines]) =>
    (hits.get(path) ?? [])
      .slice(0, query.most)
      .map(([line, column]): TextMatch => ({ path, line, text: around(lines[line - 1] ?? '', column) })),
  );
  // One file full of matches must leave room for the others.
  const isCrowded = files.size > 1 && found.flat().length > query.most;
  const matches = found.flatMap((inFile) => inFile.slice(0, query.most / (isCrowded ? 4 : 1)));
  return { matches: matches.slice(0, query.most), files: [...files] };
}
