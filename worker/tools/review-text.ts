import { fits, largestFitting } from '../core/budget';
import type { Detail } from '../core/detail';
import type { Place, Section } from '../queries/place';
import type { Review } from '../queries/review/report';
import { type Block, markdownOf } from './markdown';
import { SHORT_LIST, sectionLines } from './places';

const MOST_CAUSES = 3;
const NAMED_IN_HEADLINE = 3;
/** Each list of background gets a line for this many tokens of the budget. */
const TOKENS_PER_LINE = 150;

interface Part extends Section {
  /** What must be fixed gets the room first. Background is kept short even where there is room. */
  tier: 'fix' | 'check' | 'background' | 'diff';
}

function headline({ commit, end, files, risk, unassessed }: Review): string {
  const [from, to] = [commit?.slice(0, 7), end?.slice(0, 7)];
  const since = to ? ` in ${from}..${to}` : from ? ` against ${from}` : '';
  const paths = unassessed.slice(0, NAMED_IN_HEADLINE).map(({ path }) => path);
  const rest = unassessed.length - paths.length;
  const blind =
    rest > 0
      ? `Covered ${files.length - unassessed.length} of ${files.length} files. Not assessed: ${paths.join(', ')} and ${rest} more`
      : `Not assessed: ${paths.join(', ')}`;
  const reasons = risk.reasons.filter((reason) => !reason.endsWith('not assessed'));
  const verdict = `Risk ${risk.level}${reasons.length > 0 ? `: ${reasons.join('; ')}` : ''}.`;
  return `${files.length} ${files.length === 1 ? 'file' : 'files'}${since}. ${verdict}${paths.length > 0 ? ` ${blind}.` : ''}`;
}

/** When many places share a few causes, each cause is given once, as a heading. */
function byCause(title: string, places: Place[], tier: Part['tier']): Part[] {
  const causes = [...new Set(places.map(({ note }) => note))];
  if (places.length <= SHORT_LIST || causes.length > MOST_CAUSES) return [{ title, places, tier }];
  return causes.map((cause) => ({
    title: `${title}, ${cause}`,
    places: places.filter(({ note }) => note === cause).map((place) => ({ ...place, note: undefined })),
    tier,
  }));
}

/** The user's own edits, each once. What is new, or only follows a rename, is counted unless there is little else. */
function symbolParts({ symbols, gaps }: Review, detail: Detail, hasDiff: boolean): (Part | string)[] {
  const untested = new Set(gaps.map(({ path, line }) => `${line} ${path}`));
  const own = symbols.filter(({ renamedFrom, followsRename }) => !renamedFrom && !followsRename);
  const places = own.map(({ path, line, name, note, numbered, change, renamedTo }) => ({
    path,
    line,
    name,
    note:
      (change !== 'removed' || renamedTo) && untested.has(`${line} ${path}`)
        ? [note, 'no test'].filter(Boolean).join(', ')
        : note,
    numbered: hasDiff ? undefined : numbered,
  }));
  const followers = symbols.filter(({ followsRename }) => followsRename).length;
  return [
    { title: 'Symbols', places, tier: detail === 'standard' ? 'check' : 'background' },
    ...(followers > 0 ? [`${followers} more only ${followers === 1 ? 'takes' : 'take'} a new name.`] : []),
  ];
}

function partsOf(result: Review & { remembered: string }, detail: Detail): (Part | string)[] {
  const { leftBehind, possible, asText, mentions, unassessed, routes, guards, diff } = result;
  const told = new Set([...leftBehind, ...possible, ...asText].map(({ path }) => path));
  const elsewhere = new Set([...unassessed, ...routes, ...guards].map(({ path }) => path));
  const hasBreakage = result.risk.level === 'high' && detail === 'minimal';
  return [
    headline(result),
    ...byCause('Left behind', leftBehind, 'fix'),
    ...byCause('Possibly left behind', possible, 'fix'),
    { title: 'Left behind as text, not resolved', places: asText, tier: 'fix' },
    { title: 'Guards, decorators and callbacks', places: guards, tier: 'fix' },
    ...byCause('Left behind if it no longer fits', result.toCheck, 'background'),
    { title: 'Routes', places: routes, tier: 'check' },
    { title: 'Usually changes too', places: result.companions ?? [], tier: 'check' },
    {
      title: 'The old name, likely harmless',
      places: mentions.filter(({ path }) => !told.has(path) && told.add(path)),
      tier: 'check',
    },
    ...result.decisions,
    ...symbolParts(result, detail, diff.length > 0),
    { title: 'Tests to run', places: result.tests, tier: 'background' },
    { title: 'Callers', places: hasBreakage ? [] : result.reached, tier: 'background' },
    {
      title: 'Not assessed',
      places: unassessed.length > NAMED_IN_HEADLINE || detail !== 'minimal' ? unassessed : [],
      tier: 'background',
    },
    {
      title: 'Other files',
      places: result.otherFiles
        .filter((path) => !elsewhere.has(path))
        .map((path) => ({ path, line: 0, name: '' })),
      tier: 'background',
    },
    { title: 'Diff', places: diff, tier: 'diff' },
    ...(result.remembered ? [result.remembered] : []),
  ];
}

/** When each place of a part gets its room: every file that must be fixed is named before any is named twice. */
function turnsOf(part: Part, most: number): { part: Part; place: Place; due: number }[] {
  const seen = new Map<string, number>();
  return part.places.slice(0, part.tier === 'background' ? most : undefined).map((place, at) => {
    const repeat = seen.get(place.path) ?? 0;
    const files = seen.set(place.path, repeat + 1).size;
    const due = {
      fix: repeat === 0 ? files / 100 : 2 + repeat + files / 100,
      check: 1 + at / 2,
      background: at === 0 ? 4 : 8 + at * 2,
      diff: 5 + at,
    }[part.tier];
    return { part, place, due };
  });
}

/** Places of one file stand together, in the order in which their files first come. */
function byFile(places: Place[]): Place[] {
  const order = new Map<string, number>();
  for (const { path } of places) order.set(path, order.get(path) ?? order.size);
  return places.toSorted(
    (left, right) => (order.get(left.path) ?? 0) - (order.get(right.path) ?? 0) || left.line - right.line,
  );
}

export function reviewText(
  result: Review & { remembered: string },
  { budget, detail, format }: { budget: number; detail: Detail; format?: 'text' | 'markdown' },
): string {
  const parts = partsOf(result, detail);
  const most = detail === 'minimal' ? Math.max(Math.floor(budget / TOKENS_PER_LINE), SHORT_LIST) : budget;
  const turns = parts
    .flatMap((part) => (typeof part === 'string' ? [] : turnsOf(part, most)))
    .sort((left, right) => left.due - right.due);
  const textOf = (count: number): string => {
    const admitted = turns.slice(0, count);
    let leftOut = 0;
    const blocks = parts.map((part): Block => {
      if (typeof part === 'string') return part;
      const places = byFile(admitted.filter((turn) => turn.part === part).map(({ place }) => place));
      leftOut += part.places.length - places.length;
      return sectionLines({ title: part.title, places, total: part.places.length }, places.length);
    });
    if (leftOut > 0) blocks.push(`… ${leftOut} more: review fewer files, or raise budget.`);
    return format === 'markdown' ? markdownOf(blocks) : blocks.flat().join('\n');
  };
  // No place takes less than a token.
  return textOf(largestFitting(Math.min(turns.length, budget), (count) => fits(textOf(count), budget)));
}
