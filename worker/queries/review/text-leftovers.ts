import { batchesOf } from '../../core/grouping';
import { usageOf, type WordMatch } from '../../core/word-search';
import { append } from '../../graph/file-index';
import { type Pace, stepwise } from '../../graph/pace';
import { filterPaced, paced } from '../paced';
import type { Place } from '../place';
import { type SourceReader, unlessRefused } from '../source-reader';
import { familyOf, isAccountedFor, isDistinctive } from '../text-net';
import type { Comparison } from './comparison';
import { placeAt } from './left-behind';

/** How sure it is that a line of text still uses what is gone. A `mention` raises no alarm. */
export type Alarm = 'high' | 'medium' | 'mention';

/** Something that is gone, and how to tell its uses in text. */
export interface Trace {
  /** What a reader calls it. */
  label: string;
  /** The file that held it. */
  path: string;
  words: string[];
  /** Whether other things have the name too. A search for it that stops early is then no gap in the review. */
  isShared?: boolean;
  /** After a rename, a rare name is shown even where it means something else. */
  isRenamed?: boolean;
  /** `files` is the number of files whose code has a match. Nothing means that the line is unrelated. */
  judge(match: WordMatch, files: number): Alarm | undefined;
}

export interface TextLeftover {
  place: Place;
  label: string;
  alarm: Alarm;
  /** Whether the line calls the name on a value whose type is not known. */
  isCall: boolean;
}

/** A name in no more files than this is seldom there by chance. */
export const FEW_FILES = 6;
const MOST_TRACES = 400;
/** A plain word may fill a search's whole answer, so few share one. */
const PLAIN_AT_ONCE = 8;
const DISTINCTIVE_AT_ONCE = 100;

async function search(
  reader: SourceReader,
  words: string[],
  commit: string | undefined,
): Promise<{ matches: Map<string, WordMatch[]>; unsearched: Set<string> }> {
  const matches = new Map<string, WordMatch[]>();
  const unsearched = new Set<string>();
  const batches = [
    ...batchesOf(words.filter(isDistinctive), DISTINCTIVE_AT_ONCE),
    ...batchesOf(
      words.filter((word) => !isDistinctive(word)),
      PLAIN_AT_ONCE,
    ),
  ];
  for (const batch of batches) {
    const asked = reader.findWords({ words: batch, except: [], commit, withComments: true });
    const found = (await asked.catch(unlessRefused)) ?? { matches: [], isCut: true };
    for (const match of found.matches) append(matches, match.word, match);
    if (found.isCut) for (const word of batch) unsearched.add(word);
  }
  return { matches, unsearched };
}

/** The calls of a name that the graph could not follow. They are known with or without source. */
function findUnfollowedCalls({ current }: Comparison, word: string): WordMatch[] {
  return stepwise(current.snapshot.using(word), (path) => current.edges.uses(path, word).edges)
    .filter(({ kind, target }) => kind === 'call' && target === undefined)
    .map(({ path, line }) => ({ path, line, word, text: `.${word}()` }));
}

function countCodeFiles(matches: WordMatch[]): number {
  return new Set(
    matches.filter(({ path, isComment }) => !isComment && usageOf(path) === 'code').map(({ path }) => path),
  ).size;
}

/** A member that seems to come from outside may have been the repo's, as a column is on an outside base class. */
function isExplained({ current }: Comparison, match: WordMatch): boolean {
  const { path, line, word } = match;
  if (current.snapshot.facts(path)?.nature) return false;
  const isOutside = current.edges
    .uses(path, word)
    .edges.some((edge) => edge.line === line && edge.target === 'outside');
  const isImported = current.snapshot.facts(path)?.imports.some(({ name }) => name === word);
  const mayBeOurs = isOutside && !isImported && (isDistinctive(word) || familyOf(current, path) === 'ruby');
  return !mayBeOurs && isAccountedFor(current, match);
}

/** The lines that hold a word of a trace and that the graph can't explain, and the traces not fully searched. */
export async function findTextLeftovers(
  traces: Trace[],
  comparison: Comparison,
  { reader, commit, pace }: { reader?: SourceReader; commit?: string; pace?: Pace },
): Promise<{ leftovers: TextLeftover[]; unsearched: Trace[] }> {
  const followed = traces.slice(0, MOST_TRACES);
  const words = [...new Set(followed.flatMap((trace) => trace.words))];
  const { matches, unsearched } = reader
    ? await search(reader, words, commit)
    : { matches: new Map<string, WordMatch[]>(), unsearched: new Set(words) };
  const keyOf = ({ path, line }: WordMatch): string => `${line} ${path}`;
  const unfollowed = new Map<string, WordMatch[]>();
  for (const word of words)
    unfollowed.set(word, await paced({ pace }, () => findUnfollowedCalls(comparison, word)));
  const found = [...matches.values()].flat();
  const unexplained = new Set(await filterPaced({ pace }, found, (match) => !isExplained(comparison, match)));
  // Renames whose old name is too common to tell its uses from other text.
  const drowned = new Set<Trace>();
  const leftoversOf = (trace: Trace): TextLeftover[] => {
    const calls = new Map(
      trace.words.flatMap((word) => unfollowed.get(word) ?? []).map((call) => [keyOf(call), call]),
    );
    const text = trace.words.flatMap((word) => matches.get(word) ?? []);
    const lines = new Map([...calls, ...text.map((match): [string, WordMatch] => [keyOf(match), match])]);
    const all = [...lines.values()];
    const open = new Set(all.filter((match) => calls.has(keyOf(match)) || unexplained.has(match)));
    const files = new Map(
      trace.words.map((word) => [word, countCodeFiles([...open].filter((match) => match.word === word))]),
    );
    const mention = trace.isRenamed && countCodeFiles(all) <= FEW_FILES ? 'mention' : undefined;
    return all.flatMap((match): TextLeftover[] => {
      const alarm = open.has(match) ? trace.judge(match, files.get(match.word) ?? 0) : mention;
      if (!alarm && open.has(match) && match.word === trace.words[0] && trace.isRenamed && !trace.isShared)
        drowned.add(trace);
      const isCall = calls.has(keyOf(match));
      const { path, line } = match;
      const place = isCall
        ? placeAt(comparison, path, line, `may use ${trace.label}`)
        : { path, line, name: '', note: match.text };
      return alarm ? [{ place, label: trace.label, alarm, isCall }] : [];
    });
  };
  const leftovers = await paced({ pace }, () => stepwise(followed, leftoversOf));
  const isOpen = (trace: Trace): boolean =>
    !(reader && trace.isShared) && trace.words.some((word) => unsearched.has(word));
  return { leftovers, unsearched: [...followed.filter(isOpen), ...drowned, ...traces.slice(MOST_TRACES)] };
}
