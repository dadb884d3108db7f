import { fits, largestFitting } from '../core/budget';
import type { Detail } from '../core/detail';
import { asSheafError } from '../core/errors';
import type { StartingFile, StartingPointsRequest, StartingSymbol } from '../queries/context';
import type { ToolContext } from './context';

const FILES_TO_READ = 2;

/** The code half of `get_project_context`. A project may have no code, and then nothing is said of it. */
export async function findStartingPoints(
  request: StartingPointsRequest,
  { codebase, notices }: ToolContext,
): Promise<StartingFile[]> {
  const earlier = new Set(notices);
  const files = await codebase('chooseStartingPoints', request).catch((error: unknown) => {
    if (asSheafError(error)?.code === 'not_found') return [];
    throw error;
  });
  // How fresh the snapshot is matters only to an answer that draws on it.
  if (files.length === 0) for (const notice of notices) if (!earlier.has(notice)) notices.delete(notice);
  return files;
}

function symbolText({ name, line, signature, routes, calls }: StartingSymbol, detail: Detail): string {
  const shown = detail === 'minimal' ? name : name.replace(/[^.]*$/, '') + signature;
  return `:${line} ${shown}${routes ? ` ${routes}` : ''}${calls.length > 0 ? ` (calls ${calls.join(', ')})` : ''}`;
}

function fileLines(
  { path, changed, symbols, imports }: StartingFile,
  all: StartingFile[],
  detail: Detail,
): string[] {
  const shortName = (other: string): string => {
    const name = other.slice(other.lastIndexOf('/') + 1);
    return all.filter((file) => `/${file.path}`.endsWith(`/${name}`)).length > 1 ? other : name;
  };
  const shownImports = imports.filter((other) => all.some((file) => file.path === other));
  const notes = [
    changed && 'changed',
    shownImports.length > 0 && `imports ${shownImports.map(shortName).join(', ')}`,
  ].filter(Boolean);
  const head = path + symbols.map((symbol) => symbolText(symbol, detail)).join(', ');
  return [[head, ...notes].join('; '), ...symbols.flatMap(({ source = [] }) => source)];
}

function nextCalls(files: StartingFile[]): string {
  const targets = files
    .slice(0, FILES_TO_READ)
    .map(({ path, symbols: [first] }) => (first ? `${path}#${first.name}` : path));
  return `Next: read ${targets.join(' ')}, then graph impact on what you will change.`;
}

/** As many of the best files as fit. Detail is dropped before any file is. */
export function renderStartingPoints(files: StartingFile[], budget: number, detail: Detail): string {
  const textOf = (shown: StartingFile[], level: Detail): string =>
    shown.length === 0
      ? ''
      : ['Start from:', ...shown.flatMap((file) => fileLines(file, shown, level)), nextCalls(shown)].join(
          '\n',
        );
  const bare = files.map((file) => ({
    ...file,
    symbols: file.symbols.map(({ source, ...symbol }) => symbol),
  }));
  const brief = bare.map((file) => ({
    ...file,
    imports: [],
    symbols: file.symbols.slice(0, 1).map((symbol) => ({ ...symbol, calls: [] })),
  }));
  const whole = [textOf(files, detail), textOf(bare, detail), textOf(bare, 'minimal')].find((text) =>
    fits(text, budget),
  );
  const fitting = (count: number): string => textOf(brief.slice(0, count), 'minimal');
  return whole ?? fitting(largestFitting(brief.length, (count) => fits(fitting(count), budget)));
}
